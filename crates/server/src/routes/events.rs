//! Events.

use axum::Extension;
use serde::{Deserialize, Serialize};
use sought_core::event::Field;
use sought_engine::{Event, Imported};
use utoipa::{IntoParams, ToSchema};

use super::{Answer, Path, Query, Shared, Who};
use crate::access::Caller;
use crate::admission::Lane;
use crate::body::{self, Json, Text};
use crate::event_json::{self, EventJson, Object};
use crate::problem::{Code, Problem};

/// They describe another recommender's choices, which a browser cannot vouch for.
const NOT_FOR_TOKENS: [Field; 5] =
    [Field::Propensity, Field::Random, Field::Predicted, Field::Budget, Field::Weight];
/// Against a token's rate, this many events count as one more request.
const EVENTS_PER_REQUEST: usize = 10;

/// Store events, all or none
///
/// The body is an array, or JSON Lines. The answer comes once they are on the disk.
#[utoipa::path(post, path = "/v1/events", request_body = Vec<EventJson>, responses((status = 200, body = Imported)))]
pub async fn record(app: Shared, Extension(caller): Who, text: Text) -> Answer<Imported> {
    let stored = app.work(Lane::Write, |engine| {
        let records = text.records()?;
        app.doorkeeper.charge(&caller, records.len() / EVENTS_PER_REQUEST)?;
        let parse = |(record, text)| {
            body::parse(text)
                .and_then(|object| sent(&object, &caller).map(drop).map(|()| object))
                .map_err(|problem| problem.in_record(record))
        };
        // Each is checked as it is parsed, so that only sound ones take up memory.
        let objects: Vec<Object> = (1..).zip(records).map(parse).collect::<Result<_, _>>()?;
        let events: Vec<Event> =
            objects.iter().map(|object| sent(object, &caller)).collect::<Result<_, _>>()?;
        Ok(engine.receive(&events)?)
    });
    let imported = stored.await?;
    app.metrics.events.inc_by(imported.imported);
    Ok(Json(imported))
}

fn sent<'a>(object: &'a Object, caller: &'a Caller) -> Result<Event<'a>, Problem> {
    let event = event_json::read(object)?;
    match NOT_FOR_TOKENS.into_iter().find(|&field| caller.token().is_some() && event.get(field).is_some()) {
        Some(field) => Err(Code::Forbidden.because(format!("a token cannot set `{}`", field.name()))),
        None => Ok(Event { user: caller.person(event.user)?, ..event }),
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Page {
    /// How many events to pass over
    offset: Option<usize>,
    /// The default is all
    limit: Option<usize>,
}

#[derive(Serialize, ToSchema)]
pub struct Events {
    events: Vec<EventJson>,
    total: usize,
}

/// A person's events, the oldest first
#[utoipa::path(get, path = "/v1/users/{user}/events", params(("user" = String, Path), Page), responses((status = 200, body = Events)))]
pub async fn list_events(app: Shared, Path(user): Path<String>, Query(page): Query<Page>) -> Answer<Events> {
    app.work(Lane::Read, |engine| {
        let mut all = Events { events: Vec::new(), total: 0 };
        engine.events(Some(&user), |event| {
            if all.total >= page.offset.unwrap_or(0) && all.events.len() < page.limit.unwrap_or(usize::MAX) {
                all.events.push(event_json::write(event));
            }
            all.total += 1;
        })?;
        Ok(Json(all))
    })
    .await
}

#[derive(Serialize, ToSchema)]
pub struct Deleted {
    pub deleted: String,
}

/// Delete one event
#[utoipa::path(delete, path = "/v1/users/{user}/events/{id}", params(("user" = String, Path), ("id" = String, Path)), responses((status = 200, body = Deleted)))]
pub async fn delete_event(app: Shared, Path((user, id)): Path<(String, String)>) -> Answer<Deleted> {
    app.work(Lane::Write, |engine| Ok(engine.delete_event(&user, &id)?)).await?;
    Ok(Json(Deleted { deleted: id }))
}
