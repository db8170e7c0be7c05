//! The two requests that fetch a model from the hub.
//!
//! The `hf-hub` crate would bring in an async runtime and over 200 crates for them.

use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use affect_core::Context;
use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

use super::{CONFIG, is_plain_name};
use crate::{Error, Result};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

/// Short, so that a machine without a network soon hears so.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Long, because a mirror may fetch a whole file before it sends the first byte.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(300);

pub(super) struct Client {
    agent: Agent,
    endpoint: String,
    token: Option<String>,
}

impl Client {
    /// This never fails; its twin in a build without downloads always does.
    pub(super) fn new(endpoint: Option<String>, token: Option<String>) -> Result<Self, &'static str> {
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds in seconds where aws-lc takes minutes"
        )]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(cryptography);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            // Large files come from another host, which must not see the token.
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .user_agent(concat!(env!("CARGO_PKG_NAME"), "/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(SILENCE_TIMEOUT));
        Ok(Self {
            agent: config.build().into(),
            endpoint: endpoint.as_deref().unwrap_or(DEFAULT_ENDPOINT).trim_end_matches('/').to_owned(),
            token: token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty()),
        })
    }

    /// The commit at the head of the model's main branch.
    pub(super) fn newest_commit(&self, name: &str) -> Result<String> {
        let failed = |cause: &dyn Display| self.failure(name, CONFIG, cause);
        let response = self.send(self.agent.head(self.url(name, "main", CONFIG)), name, CONFIG)?;
        let response = response.ok_or_else(|| failed(&"there is no such model, and no folder of that name"))?;
        let commit = response.headers().get("x-repo-commit").and_then(|commit| commit.to_str().ok());
        let commit = commit.filter(|commit| is_plain_name(commit)).map(str::to_owned);
        commit.ok_or_else(|| failed(&"the answer names no commit, so it did not come from a model hub"))
    }

    /// Saves `file` at `path`, whole or not at all. Gives `false` if the model has no such file.
    pub(super) fn download(
        &self,
        name: &str,
        commit: &str,
        file: &str,
        path: &Path,
        context: &Context<'_>,
    ) -> Result<bool> {
        let Some(response) = self.send(self.agent.get(self.url(name, commit, file)), name, file)? else {
            return Ok(false);
        };
        let folder = path.parent().unwrap_or(path);
        // Unlike a usual temporary file, this one gets the permissions of any other, as a shared cache needs.
        let mut partial =
            tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map_err(Error::io(folder))?;
        let (stage, total) = (format!("downloading {file}"), response.body().content_length().unwrap_or(0) as usize);
        let (mut body, mut buffer, mut done) = (response.into_body().into_reader(), vec![0; 1 << 16], 0);
        loop {
            let broken =
                |cause| self.failure(name, file, &format!("the download broke off after {done} bytes ({cause})"));
            let count = body.read(&mut buffer).map_err(broken)?;
            if count == 0 {
                break;
            }
            partial.write_all(&buffer[..count]).map_err(Error::io(path))?;
            done += count;
            context.report(&stage, done, total.max(done))?;
        }
        partial.as_file().sync_all().map_err(Error::io(path))?;
        partial.persist(path).map_err(|failure| Error::io(path)(failure.error))?;
        Ok(true)
    }

    fn url(&self, name: &str, revision: &str, file: &str) -> String {
        format!("{}/{name}/resolve/{revision}/{file}", self.endpoint)
    }

    /// The answer to a request for `file`, or `None` if there is no such file.
    fn send(&self, mut request: RequestBuilder<WithoutBody>, name: &str, file: &str) -> Result<Option<Response<Body>>> {
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let cause = match request.call() {
            Ok(response) => match response.status() {
                StatusCode::OK => return Ok(Some(response)),
                StatusCode::NOT_FOUND => return Ok(None),
                status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                    format!("{status}. Check the name or the folder's path; a private or gated model needs HF_TOKEN")
                }
                status => status.to_string(),
            },
            Err(cause) => format!("{cause}. If this machine is offline, copy the model to it and name its folder"),
        };
        Err(self.failure(name, file, &cause))
    }

    fn failure(&self, name: &str, file: &str, cause: &dyn Display) -> Error {
        Error::Download {
            name: name.into(),
            file: file.into(),
            endpoint: self.endpoint.clone(),
            cause: cause.to_string(),
        }
    }
}
