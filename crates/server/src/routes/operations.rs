//! Training, health and self-description.

use std::sync::Arc;

use axum::Extension;
use axum::http::header;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use sought_engine::{ModelSummary, TrainRequest};
use utoipa::ToSchema;
use utoipa::openapi::OpenApi;

use super::{Answer, Shared};
use crate::admission::Lane;
use crate::body::{Json, Text};
use crate::metrics::MEDIA_TYPE;
use crate::problem::Problem;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TrainBody {
    factors: Option<usize>,
    iterations: Option<usize>,
    tune: Option<bool>,
    seed: Option<u64>,
}

/// Train now, and answer once the new model is in use
#[utoipa::path(post, path = "/v1/train", request_body = Option<TrainBody>, responses((status = 200, body = ModelSummary)))]
pub async fn train(app: Shared, text: Text) -> Answer<Option<ModelSummary>> {
    let TrainBody { factors, iterations, tune, seed } = text.parse()?;
    let request = TrainRequest { factors, iterations, tune, seed, ..TrainRequest::default() };
    app.work(Lane::Train, |_| Ok(Json(app.train(|| Ok(Some(request)))?))).await
}

/// Metrics for Prometheus
#[utoipa::path(get, path = "/metrics", responses((status = 200, body = String, content_type = "application/openmetrics-text")))]
pub async fn metrics(app: Shared) -> Result<impl IntoResponse, Problem> {
    app.metrics.model.set(app.engine.model_id()?.unwrap_or(0));
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], app.metrics.text()))
}

#[derive(Serialize, ToSchema)]
pub struct Health {
    status: &'static str,
}

/// Whether the process answers
#[utoipa::path(get, path = "/healthz", responses((status = 200, body = Health)))]
pub async fn health() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// Whether the store can be read
#[utoipa::path(get, path = "/readyz", responses((status = 200, body = Health)))]
pub async fn readiness(app: Shared) -> Answer<Health> {
    app.engine.model_id()?;
    Ok(health().await)
}

/// This document
#[utoipa::path(get, path = "/openapi.json", responses((status = 200, body = Object)))]
pub async fn document(Extension(document): Extension<Arc<OpenApi>>) -> Json<Arc<OpenApi>> {
    Json(document)
}
