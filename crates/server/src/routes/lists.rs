//! Lists.

use axum::Extension;
use serde::Deserialize;
use sought_engine::{Budget, Filter, Invalid, List, ListRequest, Order, Span, Target};
use utoipa::ToSchema;

use super::{Answer, Shared, Who};
use crate::App;
use crate::access::Caller;
use crate::admission::Lane;
use crate::body::{Json, Text};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ListBody {
    /// A token supplies it. `/v1/similar` can do without.
    user: Option<String>,
    /// For `/v1/similar` only, where it is required.
    item: Option<String>,
    #[schema(minimum = 1, maximum = 1000, default = 10)]
    n: Option<usize>,
    surface: Option<String>,
    session: Option<String>,
    budget: Option<Budget>,
    context: Option<Vec<Target>>,
    filter: Option<Filter>,
    max_age: Option<Span>,
    exclude: Option<Vec<String>>,
    /// Ranks these items and no others.
    candidates: Option<Vec<String>>,
    /// The `slate` of the page before.
    after: Option<String>,
    /// Lets an item come back this long after it was consumed.
    repeats: Option<Span>,
    explore: Option<Explore>,
    /// Records nothing, and does not explore.
    preview: Option<bool>,
    /// Item fields to give with each recommendation.
    include: Option<Vec<String>>,
}

/// Whether slots may be filled at random, or the chance of that for each, from 0 to 1.
#[derive(Deserialize, ToSchema)]
#[serde(untagged)]
enum Explore {
    Switch(bool),
    Share(f64),
}

/// A list for a person
#[utoipa::path(post, path = "/v1/recommend", request_body = ListBody, responses((status = 200, body = List)))]
pub async fn recommend(app: Shared, Extension(caller): Who, text: Text) -> Answer<List> {
    let body: ListBody = text.parse()?;
    Invalid::unless(body.item.is_none(), "item", "is for /v1/similar")?;
    serve(&app, &caller, body).await
}

/// What goes with an item
///
/// For a person, it leaves out what they played or asked about in the last three hours.
#[utoipa::path(post, path = "/v1/similar", request_body = ListBody, responses((status = 200, body = List)))]
pub async fn similar(app: Shared, Extension(caller): Who, text: Text) -> Answer<List> {
    let body: ListBody = text.parse()?;
    Invalid::unless(body.item.is_some(), "item", "is required")?;
    serve(&app, &caller, body).await
}

async fn serve(app: &App, caller: &Caller, body: ListBody) -> Answer<List> {
    let is_preview = body.preview.unwrap_or(false);
    let explore = match body.explore {
        _ if is_preview => sought_engine::Explore::Never,
        None | Some(Explore::Switch(true)) => sought_engine::Explore::Usual,
        Some(Explore::Switch(false)) => sought_engine::Explore::Never,
        Some(Explore::Share(rate)) => sought_engine::Explore::At(rate),
    };
    let order = Order {
        user: caller.person(body.user.as_deref())?,
        similar_to: body.item.as_deref(),
        after: body.after.as_deref().map(str::parse).transpose()?,
        is_preview,
        explore,
        seed: None,
        include: body.include.as_deref().unwrap_or_default(),
    };
    let request = ListRequest {
        n: body.n.unwrap_or(ListRequest::default().n),
        surface: body.surface,
        session: body.session,
        budget: body.budget.unwrap_or_default(),
        context: body.context.unwrap_or_default(),
        filters: body.filter.into_iter().chain(caller.token().map(|token| token.filter.clone())).collect(),
        max_age: body.max_age,
        exclude: body.exclude.unwrap_or_default(),
        candidates: body.candidates,
        repeats: body.repeats,
        at: None,
    };
    app.work(Lane::Read, |engine| Ok(Json(engine.serve(&order, &request)?))).await
}
