//! Who is calling, and whether they may.

use std::num::NonZeroU32;

use axum::http::{HeaderMap, header};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use sought_engine::{Engine, Issuer, KeyHash, Scope, Token};
use strum::IntoStaticStr;

use crate::problem::{Code, Problem};

const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).expect("it is not zero");

/// Who may call a route. An admin key may call all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Access {
    Anyone,
    Metrics,
    Admin,
    Serve,
    /// A serve key, or the token of the person concerned.
    Person,
    /// The same, and also the token of a visitor who has since signed in. It can still send what it
    /// had in hand, but learns nothing of the account.
    Sender,
}

#[derive(Clone)]
pub enum Caller {
    Key(Scope, Issuer),
    Token(Box<Token>),
}

pub struct Doorkeeper {
    outside_key: Option<KeyHash>,
    token_rate: DefaultKeyedRateLimiter<String>,
}

impl Doorkeeper {
    pub fn new(engine: &Engine, admin_key: Option<&str>) -> Self {
        let rate =
            NonZeroU32::new(engine.config().server.token_requests_per_second).unwrap_or(NonZeroU32::MIN);
        Self {
            outside_key: admin_key.map(|key| engine.key_hash(key)),
            token_rate: RateLimiter::keyed(
                Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS)),
            ),
        }
    }

    /// `person` is the one whom the path names, if any.
    pub fn admit(
        &self,
        engine: &Engine,
        headers: &HeaderMap,
        access: Access,
        person: Option<&str>,
    ) -> Result<Caller, Problem> {
        let caller = self.identify(engine, headers)?;
        let is_allowed = match (&caller, access) {
            (_, Access::Anyone) | (Caller::Key(Scope::Admin, _), _) => true,
            (Caller::Key(Scope::Metrics, _), _) => access == Access::Metrics,
            (Caller::Key(Scope::Serve, _), _) => {
                matches!(access, Access::Serve | Access::Person | Access::Sender)
            }
            (Caller::Token(token), Access::Person) if token.is_superseded => {
                return Err(
                    Code::TokenExpired.because("this visitor has signed in; get a token for the person")
                );
            }
            (Caller::Token(_), _) => matches!(access, Access::Person | Access::Sender),
        };
        if !is_allowed {
            return Err(Code::Forbidden.because("this key or token does not reach this route"));
        }
        self.charge(&caller, 1)?;
        caller.person(person)?;
        Ok(caller)
    }

    /// Counts requests against a token's rate. A key has no limit.
    pub fn charge(&self, caller: &Caller, requests: usize) -> Result<(), Problem> {
        let (Caller::Token(token), Some(requests)) = (caller, NonZeroU32::new(requests as u32)) else {
            return Ok(());
        };
        match self.token_rate.check_key_n(&token.user, requests) {
            Ok(Ok(())) => Ok(()),
            Ok(Err(_)) => {
                Err(Code::RateLimited.because("this person's tokens are sending too much; try again shortly"))
            }
            Err(_) => {
                Err(Code::TooLarge.because("this is more than the limit of what a token may send at once"))
            }
        }
    }

    /// Drops the counts of people who have gone quiet.
    pub fn tidy(&self) {
        self.token_rate.retain_recent();
    }

    fn identify(&self, engine: &Engine, headers: &HeaderMap) -> Result<Caller, Problem> {
        let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let (_, secret) = given
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or_else(|| Code::Unauthorized.because("send a key or token as `Authorization: Bearer …`"))?;
        let (secret, outside) =
            (secret.trim(), self.outside_key.map(|hash| Issuer::Outside(hash.to_hex()[..8].into())));
        if let Some(issuer) = outside.clone().filter(|_| self.outside_key == Some(engine.key_hash(secret))) {
            return Ok(Caller::Key(Scope::Admin, issuer));
        }
        if let Some(key) = engine.check_key(secret)? {
            return Ok(Caller::Key(key.scope, Issuer::Stored(key.id)));
        }
        let has_key = |token: &Token| {
            matches!(token.issuer, Issuer::Stored(_)) || Some(&token.issuer) == outside.as_ref()
        };
        match engine.check_token(secret)?.filter(has_key) {
            Some(token) if token.expires > sought_engine::now(None) => Ok(Caller::Token(token.into())),
            Some(_) => Err(Code::TokenExpired.because("the token has expired")),
            None => Err(Code::Unauthorized.because("this is not a key or token that is in force")),
        }
    }
}

impl Caller {
    /// The person whom a request is about. A token supplies its own, and can name no other.
    pub fn person<'a>(&'a self, named: Option<&'a str>) -> Result<Option<&'a str>, Problem> {
        match self {
            Self::Key(..) => Ok(named),
            Self::Token(token) if named.is_none_or(|named| named == token.user) => Ok(Some(&token.user)),
            Self::Token(_) => Err(Code::Forbidden.because("a token reaches only its own person")),
        }
    }

    pub fn token(&self) -> Option<&Token> {
        if let Self::Token(token) = self { Some(token) } else { None }
    }
}
