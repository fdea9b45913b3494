//! Signed tokens, with which a browser acts for one person.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};
use sought_core::limits::check_id;
use sought_core::request::Filter;
use sought_core::{Invalid, Span, Time};

use super::keys::is_in_force;
use crate::{Engine, Error, Result};

const LONGEST_LIFE: Span = Span::days(30);
/// It must fit in a header.
const LONGEST_TEXT: usize = 8192;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Token {
    pub user: String,
    /// It applies to every list, besides the request's own.
    pub filter: Filter,
    pub issuer: Issuer,
    pub issued: Time,
    pub expires: Time,
    /// The person was a visitor, and has since signed in as someone else.
    #[serde(skip)]
    pub is_superseded: bool,
}

/// The key that made a token.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Issuer {
    Stored(String),
    /// One that is not in the store, by a part of its hash.
    Outside(String),
}

impl Engine {
    /// Returns the token's text and its expiry.
    pub fn issue_token(
        &self,
        user: &str,
        life: Span,
        filter: Filter,
        issuer: Issuer,
    ) -> Result<(String, Time)> {
        check_id("user", user)?;
        filter.check()?;
        Invalid::unless(
            Span::ZERO < life && life <= LONGEST_LIFE,
            "ttl",
            "must be above 0 and at most 30 days",
        )?;
        let issued = crate::now(None);
        let token =
            Token { user: user.into(), filter, issuer, issued, expires: issued + life, is_superseded: false };
        let claims = URL_SAFE_NO_PAD.encode(postcard::to_vec(&token).map_err(Error::damaged)?);
        let text = format!("{claims}.{}", self.store.keyed_hash("token", claims.as_bytes()));
        Invalid::unless(
            text.len() <= LONGEST_TEXT,
            "filter",
            "makes the token longer than the limit of 8 KiB",
        )?;
        Ok((text, token.expires))
    }

    /// A token that we signed, whose key is not revoked, and whose person has not been forgotten
    /// since. It may have expired.
    pub fn check_token(&self, text: &str) -> Result<Option<Token>> {
        let read = || {
            // Hashes read in either letter case, and a token has one spelling.
            let (claims, signature) =
                text.split_once('.').filter(|(_, digits)| !digits.contains(char::is_uppercase))?;
            (signature.parse::<blake3::Hash>().ok()? == self.store.keyed_hash("token", claims.as_bytes()))
                .then_some(())?;
            postcard::from_bytes::<Token>(&URL_SAFE_NO_PAD.decode(claims).ok()?).ok()
        };
        let Some(token) = read() else { return Ok(None) };
        self.store.read(|store| {
            let has_key = if let Issuer::Stored(id) = &token.issuer { is_in_force(store, id)? } else { true };
            let is_valid = has_key && store.erased_at(&token.user)? < Some(token.issued);
            let is_superseded = store.person(&token.user)? != token.user;
            Ok(is_valid.then_some(Token { is_superseded, ..token }))
        })
    }
}
