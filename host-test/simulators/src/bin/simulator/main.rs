//! Runs the simulators on their own, for demos, benchmarks and tests in other languages.

mod control;
mod faults;
mod htmlrun;

use std::error::Error;
use std::io;
use std::process::ExitCode;
use std::sync::Arc;

use dsh_pages_simulators::github::USER;
use dsh_pages_simulators::{GitHub, HtmlRun, Server};
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

use self::control::Control;

const USAGE: &str = "\
Usage: simulator [--port N] [--empty] [--docs] [--enterprise] [--until-stdin-closes]

Serves a simulated GitHub and html.run on 127.0.0.1, prints one line of JSON, and runs until Ctrl-C.

  --port N              The API's port (default: any free one)
  --empty               Start without the dsh-artifacts repository
  --docs                Serve that repository's site from /docs
  --enterprise          Behave as GitHub Enterprise Server
  --until-stdin-closes  Also stop when standard input closes";

#[derive(Default)]
struct Options {
    port: u16,
    empty: bool,
    docs: bool,
    enterprise: bool,
    until_stdin_closes: bool,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Option<Self> {
        let mut options = Self::default();
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--port" => options.port = arguments.next()?.parse().ok()?,
                "--empty" => options.empty = true,
                "--docs" => options.docs = true,
                "--enterprise" => options.enterprise = true,
                "--until-stdin-closes" => options.until_stdin_closes = true,
                _ => return None,
            }
        }
        Some(options)
    }
}

fn main() -> ExitCode {
    let Some(options) = Options::parse(std::env::args().skip(1)) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    match run(&options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("simulator: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let github = Arc::new(GitHub::start_on(options.port)?);
    github.configure(|settings| settings.enterprise = options.enterprise);
    let seeded = (!options.empty).then(|| github.seed(if options.docs { "/docs" } else { "/" }));
    let html_run = HtmlRun::start()?;
    let html_run_url = html_run.url();
    let control = Control::new(github.clone(), html_run);
    let server = Server::new(move |request| control.serve(request))?;
    let greeting = json!({
        "apiUrl": github.api_url(),
        "graphqlUrl": github.graphql_url(),
        "user": USER,
        "token": github.token(),
        "repository": seeded.as_ref().map(|repo| repo.full_name()),
        "siteUrl": seeded.as_ref().map(|repo| repo.site_url()),
        "htmlRunUrl": html_run_url,
        "controlUrl": format!("http://127.0.0.1:{}", server.listen(0)?),
    });

    // Returning, not dying of the signal, lets the repositories be removed.
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        let (closed, stdin_closed) = tokio::sync::oneshot::channel();
        if options.until_stdin_closes {
            std::thread::spawn(move || closed.send(io::copy(&mut io::stdin(), &mut io::sink())));
        }
        println!("{greeting}");
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = stdin_closed => {}
        }
        Ok(())
    })
}
