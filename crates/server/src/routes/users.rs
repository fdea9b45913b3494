//! One person: where they stand, all that is held on them, and their tokens.

use std::sync::Arc;

use axum::Extension;
use serde::{Deserialize, Serialize};
use sought_engine::{
    Account, Declaration, Erased, Explanation, Filter, Holdings, ListRequest, Merged, ServedSlot, Span,
    Target, Time,
};
use utoipa::{IntoParams, ToSchema};

use super::{Answer, Path, Query, Shared, Who};
use crate::access::Caller;
use crate::admission::Lane;
use crate::body::{Json, Text};
use crate::event_json::{self, EventJson};
use crate::problem::{Code, Problem};

const TOKEN_LIFE: Span = Span::minutes(60);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Occasion {
    surface: Option<String>,
    session: Option<String>,
    /// Such as `time=600,money=5`
    budget: Option<String>,
    context: Option<Target>,
}

impl Occasion {
    fn request(self, caller: &Caller) -> Result<ListRequest, Problem> {
        Ok(ListRequest {
            surface: self.surface,
            session: self.session,
            budget: self.budget.as_deref().map(str::parse).transpose()?.unwrap_or_default(),
            context: self.context.into_iter().collect(),
            filters: caller.token().map(|token| token.filter.clone()).into_iter().collect(),
            ..ListRequest::default()
        })
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OfTarget {
    target: Target,
}

/// Where a person stands with a target
#[utoipa::path(get, path = "/v1/users/{user}/state", params(("user" = String, Path), OfTarget, Occasion), responses((status = 200, body = Account)))]
pub async fn state(
    app: Shared,
    Extension(caller): Who,
    Path(user): Path<String>,
    Query(of): Query<OfTarget>,
    Query(occasion): Query<Occasion>,
) -> Answer<Account> {
    app.work(Lane::Read, |engine| Ok(Json(engine.state(&user, &of.target, &occasion.request(&caller)?)?)))
        .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OfItem {
    item: String,
}

/// Why an item scores as it does for a person, or what keeps it out
#[utoipa::path(get, path = "/v1/users/{user}/explain", params(("user" = String, Path), OfItem, Occasion), responses((status = 200, body = Explanation)))]
pub async fn explain(
    app: Shared,
    Extension(caller): Who,
    Path(user): Path<String>,
    Query(of): Query<OfItem>,
    Query(occasion): Query<Occasion>,
) -> Answer<Explanation> {
    app.work(Lane::Read, |engine| Ok(Json(engine.explain(&user, &of.item, &occasion.request(&caller)?)?)))
        .await
}

#[derive(Serialize, ToSchema)]
pub struct Everything {
    user: String,
    /// Their other ids.
    visitors: Vec<String>,
    events: Vec<EventJson>,
    declarations: Vec<Arc<Declaration>>,
    slates: Vec<ServedSlot>,
}

/// Everything that is held on a person
#[utoipa::path(get, path = "/v1/users/{user}", params(("user" = String, Path)), responses((status = 200, body = Everything)))]
pub async fn everything(app: Shared, Path(user): Path<String>) -> Answer<Everything> {
    app.work(Lane::Slow, |engine| {
        let (Holdings { user, visitors, declarations, slates }, mut events) =
            (engine.holdings(&user)?, Vec::new());
        engine.events(Some(&user), |event| events.push(event_json::write(event)))?;
        Ok(Json(Everything { user, visitors, events, declarations, slates }))
    })
    .await
}

/// Erase a person for good
#[utoipa::path(delete, path = "/v1/users/{user}", params(("user" = String, Path)), responses((status = 200, body = Erased)))]
pub async fn forget(app: Shared, Path(user): Path<String>) -> Answer<Erased> {
    app.work(Lane::Slow, |engine| Ok(Json(engine.forget(&user)?))).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MergeBody {
    /// The visitor's id.
    from: String,
}

/// Give a visitor's events and declarations to the person who they turned out to be
#[utoipa::path(post, path = "/v1/users/{user}/merge", params(("user" = String, Path)), request_body = MergeBody, responses((status = 200, body = Merged)))]
pub async fn merge(app: Shared, Path(user): Path<String>, text: Text) -> Answer<Merged> {
    let MergeBody { from } = text.parse()?;
    app.work(Lane::Write, |engine| Ok(Json(engine.merge(&user, &from)?))).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TokenBody {
    user: String,
    /// The default is an hour, and the limit 30 days.
    ttl: Option<Span>,
    /// Applies to every list that the token asks for.
    filter: Option<Filter>,
}

#[derive(Serialize, ToSchema)]
pub struct Issued {
    token: String,
    expires: Time,
}

/// Make a token, with which a browser acts for one person
#[utoipa::path(post, path = "/v1/tokens", request_body = TokenBody, responses((status = 200, body = Issued)))]
pub async fn issue_token(app: Shared, Extension(caller): Who, text: Text) -> Answer<Issued> {
    let Caller::Key(_, issuer) = caller else {
        return Err(Code::Forbidden.because("a token cannot make another"));
    };
    let TokenBody { user, ttl, filter } = text.parse()?;
    let (token, expires) =
        app.engine.issue_token(&user, ttl.unwrap_or(TOKEN_LIFE), filter.unwrap_or_default(), issuer)?;
    Ok(Json(Issued { token, expires }))
}
