//! JSON in and out, within the limits.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use sought_core::limits::RECORDS;
use tokio::sync::OwnedSemaphorePermit;

use crate::App;
use crate::access::Caller;
use crate::admission::overloaded;
use crate::problem::{Code, Problem};

const MOST_BYTES: usize = 16 << 20;
/// So that a few browsers cannot take up all the room for bodies.
const MOST_TOKEN_BYTES: usize = 1 << 20;
/// A parsed value takes many times the memory of its text.
const MOST_VALUES: usize = 100_000;
const READ_TIME: Duration = Duration::from_secs(30);

pub struct Json<T>(pub T);

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        let text = serde_json::to_vec(&self.0).expect("results are plain values");
        ([(header::CONTENT_TYPE, header::HeaderValue::from_static("application/json"))], text).into_response()
    }
}

/// A request's body, which counts against the room for bodies while it lives.
pub struct Text {
    bytes: Vec<u8>,
    room: OwnedSemaphorePermit,
}

impl FromRequest<Arc<App>> for Text {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Problem> {
        let is_token = request.extensions().get().and_then(Caller::token).is_some();
        let (most, mut body) = (if is_token { MOST_TOKEN_BYTES } else { MOST_BYTES }, request.into_body());
        let too_large =
            || Code::TooLarge.because(format!("the request is larger than the limit of {} MiB", most >> 20));
        let read = async {
            let room_for = |bytes| {
                app.capacity.body_bytes.clone().try_acquire_many_owned(bytes).map_err(|_| overloaded())
            };
            let mut text = Self { bytes: Vec::new(), room: room_for(0)? };
            while text.bytes.len() as u64 + body.size_hint().lower() <= most as u64 {
                let Some(frame) = body.frame().await else { return Ok(text) };
                let data =
                    frame.map_err(|error| Code::Invalid.because(error))?.into_data().unwrap_or_default();
                text.room.merge(room_for(data.len() as u32)?);
                text.bytes.extend_from_slice(&data);
            }
            Err(too_large())
        };
        let read = tokio::time::timeout(READ_TIME, read).await;
        read.unwrap_or_else(|_| Err(Code::TooSlow.because("the request took over 30 seconds to arrive")))
            .inspect_err(|_| discard(body))
    }
}

/// Most clients read an answer only after they have sent everything, so a refusal lets them.
pub fn discard(mut body: Body) {
    if !body.is_end_stream() {
        tokio::spawn(tokio::time::timeout(Duration::from_secs(5), async move {
            while let Some(Ok(_)) = body.frame().await {}
        }));
    }
}

impl Text {
    /// An empty body is an empty object.
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Problem> {
        let text = self.text()?;
        parse(check_size(if text.is_empty() { "{}" } else { text })?)
    }

    /// The elements of an array, or the values of JSON Lines.
    pub fn records(&self) -> Result<Vec<&str>, Problem> {
        let text = self.text()?;
        if text.is_empty() {
            return Err(Code::Invalid.because("the request has no body; send an array or JSON Lines"));
        }
        let mut json = serde_json::Deserializer::from_str(text);
        let records = match text.starts_with('[') {
            true => json.deserialize_seq(FirstRecords).and_then(|records| json.end().map(|()| records)),
            false => json.into_iter().take(RECORDS + 1).collect(),
        };
        let records: Vec<&RawValue> =
            records.map_err(|error| Code::Invalid.because(format!("this is not JSON: {error}")))?;
        if records.len() > RECORDS {
            return Err(Code::TooLarge.because("the request has more than the limit of 10,000 records"));
        }
        records.into_iter().map(|record| check_size(record.get())).collect()
    }

    fn text(&self) -> Result<&str, Problem> {
        let text = str::from_utf8(&self.bytes)
            .map_err(|_| Code::Invalid.because("the request is not UTF-8 text"))?;
        Ok(text.trim_start_matches('\u{feff}').trim())
    }
}

/// Reads a JSON object. An error names the field at fault.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Problem> {
    if !text.starts_with('{') {
        return Err(Code::Invalid.because("a JSON object is expected"));
    }
    // Following the path is slow, so it is done only once there is an error to place.
    serde_json::from_str(text).map_err(|error| {
        let placed = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text));
        Code::Invalid.because(placed.err().map_or(error.to_string(), |placed| placed.to_string()))
    })
}

fn check_size(json: &str) -> Result<&str, Problem> {
    let (mut in_text, mut escaped) = (false, false);
    let starts_value = |byte: &u8| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_text = !in_text,
            _ => {}
        }
        !in_text && b",[{".contains(byte)
    };
    if json.len() > MOST_VALUES && json.bytes().filter(starts_value).nth(MOST_VALUES).is_some() {
        let limits = "a list has a limit of 10,000 entries, and a vector of 4,096 numbers";
        return Err(Code::TooLarge.because(format!("a record holds too many values: {limits}")));
    }
    Ok(json)
}

/// Keeps one record more than the limit, and no more however many there are.
struct FirstRecords;

impl<'a> Visitor<'a> for FirstRecords {
    type Value = Vec<&'a RawValue>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<Self::Value, A::Error> {
        let records = std::iter::from_fn(|| array.next_element().transpose())
            .take(RECORDS + 1)
            .collect::<Result<Vec<_>, _>>()?;
        while records.len() > RECORDS && array.next_element::<IgnoredAny>()?.is_some() {}
        Ok(records)
    }
}
