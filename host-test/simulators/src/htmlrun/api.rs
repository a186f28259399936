//! The five routes. A refusal has HTTP status 200: only the envelope's `code` tells.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::ACCOUNT;
use super::state::{AccessMode, Artifact, Standing, State, Token};
use crate::{Request, Response};

const TOKEN_NAME: &str = "命令行";

type Refusal = (u16, &'static str);
type Answer = Result<Value, Refusal>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Device {
    client_id: String,
    hostname: String,
    os_info: String,
    cli_version: String,
}

#[derive(Deserialize)]
struct Pairing {
    code: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Upload {
    html: String,
    path: String,
    cli_version: String,
    note: Option<String>,
    #[serde(default)]
    force_new: bool,
}

impl State {
    pub(super) fn serve_api(&mut self, request: &Request) -> Response {
        let answer = match (request.method.as_str(), request.path.as_str(), self.settings.old) {
            ("POST", "/api/publish", _) => self.publish(request),
            ("POST", "/api/cli/auth/start", false) => self.start(request),
            ("POST", "/api/cli/bind/confirm", false) => self.pair(request),
            ("POST", "/api/token/bind", false) => self.bind(request),
            ("GET", "/api/token/status", false) => self.status(request),
            _ => return Response::bytes(404, "text/plain", "Not Found"),
        };
        let envelope = match answer {
            Ok(data) => json!({ "code": 200, "message": "成功", "data": data }),
            Err((code, message)) => json!({ "code": code, "message": message, "data": null }),
        };
        Response::json(200, &envelope)
    }

    fn start(&mut self, request: &Request) -> Answer {
        device(request)?;
        let (token, code) = (self.issue(ACCOUNT, Standing::Unconfirmed), self.new_code());
        self.activations.insert(code.clone(), token.clone());
        let url = format!("{}/activate/{code}", self.origin);
        let qr = fast_qr::QRBuilder::new(url.as_str()).ecl(fast_qr::ECL::L).build();
        let qr = qr.expect("the link is short").to_str();
        Ok(json!({ "code": code, "token": token, "activateUrl": url, "textQr": qr }))
    }

    fn pair(&mut self, request: &Request) -> Answer {
        let (Pairing { code }, device) = (body(request)?, device(request)?);
        let pairing = self.pairings.get_mut(&code).ok_or((404, "配对码不存在"))?;
        let value = pairing.take().ok_or((400, "配对码已过期或已使用"))?;
        self.usable(&value)?.devices.insert(device);
        Ok(json!({ "token": value, "tokenName": TOKEN_NAME }))
    }

    fn bind(&mut self, request: &Request) -> Answer {
        self.bearer(request)?.devices.insert(device(request)?);
        self.status(request)
    }

    fn status(&mut self, request: &Request) -> Answer {
        let token = self.bearer(request)?;
        let (nickname, devices) = (token.account.clone(), token.devices.len());
        Ok(json!({
            "name": TOKEN_NAME,
            "nickname": nickname,
            "accessMode": self.settings.access_mode,
            "hasViewPassword": self.settings.view_password.is_some(),
            "viewPassword": self.settings.view_password,
            "expiresAt": null,
            "boundDevices": devices,
        }))
    }

    fn publish(&mut self, request: &Request) -> Answer {
        let account = self.bearer(request)?.account.clone();
        let Upload { html, path, cli_version, note, force_new } = body(request)?;
        if [&html, &path, &cli_version].iter().any(|field| field.trim().is_empty()) {
            return Err((400, "参数不能为空"));
        }
        let found = |words: &[String]| -> Vec<String> {
            words.iter().filter(|word| html.contains(*word)).cloned().collect()
        };
        let sensitive = found(&self.settings.sensitive_words);
        let blocked = !found(&self.settings.blocked_words).is_empty();

        let same = |old: &Artifact| !force_new && old.account == account && old.path == path;
        let index = self.artifacts.iter().rposition(same).unwrap_or(self.artifacts.len());
        let version = self.artifacts.get(index).map_or(1, |old| old.version + 1);
        let artifact = Artifact { account, path, version, html, note, blocked };
        match self.artifacts.get_mut(index) {
            Some(old) => *old = artifact,
            None => self.artifacts.push(artifact),
        }
        Ok(json!({
            "created": version == 1,
            "artifactId": index + 1,
            "version": version,
            "url": format!("{}/p/{}", self.origin, index + 1),
            "accessNotice": match self.settings.access_mode {
                AccessMode::Public => None,
                AccessMode::Password => Some("访客需要输入访问密码"),
                AccessMode::Private => Some("仅自己可见"),
            },
            "sensitiveWords": sensitive,
            "risk": { "blocked": blocked },
            "agentHint": { "summary": "发布完成", "do": ["把链接发给用户"], "dont": [], "tips": [] },
        }))
    }

    fn bearer(&mut self, request: &Request) -> Result<&mut Token, Refusal> {
        let value = request.header("authorization").and_then(|value| value.strip_prefix("Bearer "));
        self.usable(value.unwrap_or_default())
    }

    fn usable(&mut self, value: &str) -> Result<&mut Token, Refusal> {
        match self.tokens.get_mut(value) {
            Some(token) if token.standing == Standing::Active => Ok(token),
            Some(token) if token.standing == Standing::Revoked => Err((401, "token 已吊销")),
            _ => Err((401, "无效的 token")),
        }
    }
}

fn body<T: DeserializeOwned>(request: &Request) -> Result<T, Refusal> {
    let is_json =
        request.header("content-type").is_some_and(|kind| kind.starts_with("application/json"));
    serde_json::from_slice(&request.body).ok().filter(|_| is_json).ok_or((400, "参数错误"))
}

/// The device's id, if it is described in full.
fn device(request: &Request) -> Result<String, Refusal> {
    let Device { client_id, hostname, os_info, cli_version } = body(request)?;
    let complete =
        [&client_id, &hostname, &os_info, &cli_version].iter().all(|field| !field.is_empty());
    complete.then_some(client_id).ok_or((400, "缺少设备信息"))
}
