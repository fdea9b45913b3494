//! Declarations.

use std::sync::Arc;

use axum::Extension;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sought_engine::{Declaration, Target, Type};
use utoipa::{IntoParams, ToSchema};

use super::{Answer, Path, Query, Shared, Who};
use crate::admission::Lane;
use crate::body::{self, Json, Text};
use crate::event_json::Object;

/// Record what a person says
#[utoipa::path(post, path = "/v1/declarations", request_body = Declaration, responses((status = 200, body = Declaration)))]
pub async fn declare(app: Shared, Extension(caller): Who, text: Text) -> Answer<Declaration> {
    let mut object: Object = text.parse()?;
    if let Some(token) = caller.token() {
        object.entry("user").or_insert_with(|| token.user.clone().into());
    }
    let declaration: Declaration = body::parse(&Value::from(object).to_string())?;
    let sender = caller.person(Some(&declaration.user))?.unwrap_or_default().to_owned();
    let stored = app.work(Lane::Write, |engine| Ok(engine.declare(declaration)?)).await?;
    // A visitor's token must not learn who they turned out to be.
    Ok(Json(if caller.token().is_some() { Declaration { user: sender, ..stored } } else { stored }))
}

#[derive(Serialize, ToSchema)]
pub struct Declarations {
    declarations: Vec<Arc<Declaration>>,
}

/// What a person has said that holds, or is yet to start
#[utoipa::path(get, path = "/v1/users/{user}/declarations", params(("user" = String, Path)), responses((status = 200, body = Declarations)))]
pub async fn list_declarations(app: Shared, Path(user): Path<String>) -> Answer<Declarations> {
    app.work(Lane::Read, |engine| Ok(Json(Declarations { declarations: engine.declarations(&user)? }))).await
}

/// Withdraw a declaration
#[utoipa::path(delete, path = "/v1/users/{user}/declarations/{id}", params(("user" = String, Path), ("id" = String, Path)), responses((status = 200, body = Declaration)))]
pub async fn withdraw(app: Shared, Path((user, id)): Path<(String, String)>) -> Answer<Declaration> {
    app.work(Lane::Write, |engine| Ok(Json(engine.withdraw(&user, &id, None)?))).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Subject {
    /// The default is every type
    r#type: Option<Type>,
    target: Target,
}

/// Withdraw what a person has said of a target
#[utoipa::path(delete, path = "/v1/users/{user}/declarations", params(("user" = String, Path), Subject), responses((status = 200, body = Declarations)))]
pub async fn withdraw_all(
    app: Shared,
    Path(user): Path<String>,
    Query(subject): Query<Subject>,
) -> Answer<Declarations> {
    let withdrawn = app
        .work(Lane::Write, |engine| Ok(engine.withdraw_all(&user, subject.r#type, &subject.target)?))
        .await?;
    Ok(Json(Declarations { declarations: withdrawn.into_iter().map(Arc::new).collect() }))
}
