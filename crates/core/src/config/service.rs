//! What only `serve` uses.

use serde::{Deserialize, Serialize};

use crate::{Invalid, Span};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    /// The sites whose pages may call the API, such as `https://example.com`.
    pub allowed_origins: Vec<String>,
    /// What one person's tokens may send. Ten times this may come at once.
    pub token_requests_per_second: u32,
    pub train_automatically: bool,
    /// Training starts once this share of the events is new, or any is and the model is this old.
    pub train_after_share: f64,
    pub train_after: Span,
}

impl Default for Server {
    fn default() -> Self {
        Self {
            allowed_origins: Vec::new(),
            token_requests_per_second: 20,
            train_automatically: true,
            train_after_share: 0.05,
            train_after: Span::minutes(60),
        }
    }
}

impl Server {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        let is_origin = |origin: &String| {
            let host = origin.split_once("://").map_or("", |(_, host)| host);
            !host.is_empty()
                && !host.contains(['/', '*'])
                && origin.bytes().all(|byte| byte.is_ascii_graphic())
        };
        let problem = "must each be a scheme and a host with no path, such as https://example.com";
        Invalid::unless(self.allowed_origins.iter().all(is_origin), "allowed_origins", problem)?;
        Invalid::unless(
            self.token_requests_per_second > 0,
            "token_requests_per_second",
            "must be at least 1",
        )?;
        Invalid::unless_amount("train_after_share", self.train_after_share)
    }
}

/// How long each ledger is kept. One that is left out is kept for good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Retention {
    /// Slates, impressions and autoplays.
    pub exposure: Option<Span>,
    /// All other events, but for the likes, saves and follows that are still in force.
    pub interaction: Option<Span>,
    /// Counted from when a declaration expired or was withdrawn.
    pub declaration: Option<Span>,
}
