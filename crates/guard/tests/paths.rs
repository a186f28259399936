use dsh_pages_guard::{PathRefusal, screen_path};

fn assert_all(paths: &str, expected: Result<(), PathRefusal>) {
    for path in paths.split_whitespace() {
        assert_eq!(screen_path(path), expected, "{path}");
        assert_eq!(screen_path(&format!("site/{}", path.to_uppercase())), expected, "{path}");
    }
}

#[test]
fn hidden_files_and_folders_are_refused() {
    assert_all(
        ".env .env.local .envrc .netrc .npmrc .pypirc .git-credentials .pgpass .htpasswd
         .credentials.yaml .ssh/config .aws/config .git/HEAD a/.config/b/c.txt .secrets/x.csv
         .cache .cache/ a\\.kube\\config",
        Err(PathRefusal::Hidden),
    );
}

#[test]
fn credential_names_are_refused() {
    assert_all(
        "_netrc kubeconfig id_rsa id_dsa id_ecdsa id_ed25519 id_rsa.pub id_ed25519_work a.pem a.key
         a.p12 a.pfx a.jks a.keystore a.kdbx a.gpg a.asc a.ovpn credentials credentials.json
         credentials.yaml credentials.yml credentials.toml credentials.ini credentials.env
         credentials.csv secret.json secrets.yaml secrets.yml secret.toml secrets.ini secrets.env
         service-account.json service_account-prod.json serviceAccountKey.json
         application_default_credentials.json client_secret_1.json prod.env terraform.tfstate
         terraform.tfstate.backup prod.tfvars prod.tfvars.json a.pem.bak a.pem~ a.pem.",
        Err(PathRefusal::Credential),
    );
}

#[test]
fn ordinary_files_and_folders_pass() {
    assert_all(
        "index.html ./index.html ../up.md app.min.js env env.js key keys/ key.svg pem secrets
         secrets.md secret.html credentials.html credentials/index.html id_rsa.md data.json
         service-account.md keyboard.css 报告.md v1.2/notes.txt",
        Ok(()),
    );
}
