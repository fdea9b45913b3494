//! Every route, with who may call it. The OpenAPI document is made from the same table.

mod declarations;
mod events;
mod guard;
mod items;
mod lists;
mod operations;
mod users;

use std::sync::Arc;

use axum::extract::{FromRequestParts, State};
use axum::http::{Method, header};
use axum::{Extension, Router, middleware};
use tower_http::cors::{AllowOrigin, CorsLayer};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::guard::{SCHEME, guarded};
use crate::access::{Access, Caller};
use crate::body::Json;
use crate::problem::{Code, Problem};
use crate::{App, admission};

type Shared = State<Arc<App>>;
type Who = Extension<Caller>;
type Answer<T> = Result<Json<T>, Problem>;

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Path), rejection(Problem))]
struct Path<T>(T);

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Query), rejection(Problem))]
struct Query<T>(T);

#[derive(OpenApi)]
#[openapi(info(title = "Sought"), components(schemas(Problem, sought_engine::Type)))]
struct Document;

pub fn router(app: &Arc<App>) -> Router {
    use Access::{Admin, Anyone, Metrics, Person, Sender, Serve};

    let table = [
        (Sender, routes!(events::record)),
        (Person, routes!(events::list_events)),
        (Person, routes!(events::delete_event)),
        (Admin, routes!(items::put_items, items::patch_items)),
        (Serve, routes!(items::get_item)),
        (Admin, routes!(items::delete_item)),
        (Person, routes!(lists::recommend)),
        (Person, routes!(lists::similar)),
        (Sender, routes!(declarations::declare)),
        (Person, routes!(declarations::list_declarations, declarations::withdraw_all)),
        (Person, routes!(declarations::withdraw)),
        (Person, routes!(users::state)),
        (Person, routes!(users::explain)),
        (Person, routes!(users::everything, users::forget)),
        (Serve, routes!(users::merge)),
        (Serve, routes!(users::issue_token)),
        (Admin, routes!(operations::train)),
        (Metrics, routes!(operations::metrics)),
        (Anyone, routes!(operations::health)),
        (Anyone, routes!(operations::readiness)),
        (Anyone, routes!(operations::document)),
    ];
    let empty = OpenApiRouter::with_openapi(Document::openapi());
    let all = table.into_iter().fold(empty, |all, (access, routes)| all.routes(guarded(app, access, routes)));
    let (router, mut document) = all.split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme(SCHEME, bearer);
    router
        .fallback(async || Code::NotFound.because("there is no such route; /openapi.json lists them"))
        .method_not_allowed_fallback(async || {
            Code::MethodNotAllowed.because("this route does not take this method")
        })
        .layer(Extension(Arc::new(document)))
        .layer(middleware::from_fn_with_state(app.clone(), admission::observe))
        .layer(cross_origin(&app.engine.config().server.allowed_origins))
        .with_state(app.clone())
}

fn cross_origin(allowed: &[String]) -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::list(
            allowed.iter().filter_map(|origin| origin.to_lowercase().parse().ok()),
        ))
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE])
        .max_age(std::time::Duration::from_secs(7200))
}
