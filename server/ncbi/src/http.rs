//! One agent, one reading of status codes, and one way to try again.

use std::sync::Arc;
use std::time::Duration;

use ureq::http::Response;
use ureq::tls::TlsConfig;
use ureq::{Agent, Body};

use crate::{Error, Result};

const ATTEMPTS: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const LONGEST_REPLY: u64 = 256 << 20;

/// `patience` is for a whole body.
pub(crate) fn agent(patience: Duration) -> Agent {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but needs no CMake and builds in seconds")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(provider));
    Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("postil/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(120)))
        .timeout_recv_body(Some(patience))
        .build()
        .into()
}

pub(crate) fn successful(url: &str, sent: std::result::Result<Response<Body>, ureq::Error>) -> Result<Response<Body>> {
    let mut response = sent.map_err(|error| Error::passing(format!("{url}: {error}")))?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let wait = response.headers().get("retry-after").and_then(|seconds| seconds.to_str().ok()?.parse().ok());
    let said = text(url, &mut response).unwrap_or_default();
    let said = if said.contains("<html") {
        String::new()
    } else {
        said.split_whitespace().take(40).collect::<Vec<_>>().join(" ")
    };
    let message = format!("{url} answered {status} {said}").trim_end().to_owned();
    Err(match status.as_u16() {
        404 => Error::Missing(url.to_owned()),
        408 | 429 | 500.. => Error::Passing(message, wait.map(Duration::from_secs)),
        _ => Error::Lasting(message),
    })
}

pub(crate) fn text(url: &str, response: &mut Response<Body>) -> Result<String> {
    let body = response.body_mut().with_config().limit(LONGEST_REPLY);
    body.read_to_string().map_err(|error| Error::passing(format!("{url}: {error}")))
}

pub(crate) fn with_retries<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let mut failures = 0;
    loop {
        match attempt() {
            Err(Error::Passing(message, _)) if failures + 1 == ATTEMPTS => {
                return Err(Error::Lasting(format!("{message} (tried {ATTEMPTS} times)")));
            }
            Err(Error::Passing(_, wait)) => {
                std::thread::sleep(wait.unwrap_or(FIRST_WAIT * 2u32.pow(failures)).min(LONGEST_WAIT))
            }
            outcome => return outcome,
        }
        failures += 1;
    }
}
