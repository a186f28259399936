//! What a browser sees: pages at `/p/ID`, and activation, which a POST confirms, at `/activate/CODE`.

use super::state::{AccessMode, State};
use crate::{Request, Response};

impl State {
    pub(super) fn serve_site(&mut self, request: &Request) -> Response {
        let page = |status, html: &str| {
            Response::bytes(status, "text/html; charset=utf-8", html.to_owned())
        };
        if let Some(code) = request.path.strip_prefix("/activate/") {
            return match request.method.as_str() {
                "POST" if self.activate(code) => page(200, "已激活"),
                _ if self.activations.contains_key(code) => {
                    page(200, "<form method=post><button>激活</button></form>")
                }
                _ => page(404, "链接已失效"),
            };
        }
        let id = request.path.strip_prefix("/p/").and_then(|id| id.parse::<usize>().ok());
        let Some(artifact) = id.and_then(|id| self.artifacts.get(id.checked_sub(1)?)) else {
            return page(404, "页面不存在");
        };
        let admitted = match self.settings.access_mode {
            AccessMode::Public => true,
            AccessMode::Password => request.parameter("password") == self.settings.view_password,
            AccessMode::Private => false,
        };
        if admitted && !artifact.blocked {
            page(200, &artifact.html)
        } else {
            page(403, "无法访问")
        }
    }
}
