//! Puts an access rule in front of a route, and into its description.

use std::collections::HashMap;
use std::sync::Arc;

use axum::RequestPartsExt;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn};
use axum::response::IntoResponse;
use utoipa::openapi::extensions::ExtensionsBuilder;
use utoipa::openapi::path::{Operation, ParameterIn};
use utoipa::openapi::{Content, Ref, RefOr, ResponseBuilder, SecurityRequirement};
use utoipa_axum::router::UtoipaMethodRouter;

use super::{Path, Query};
use crate::access::Access;
use crate::problem::{self, Code, Problem};
use crate::{App, body};

pub const SCHEME: &str = "bearer";

type Routes = UtoipaMethodRouter<Arc<App>>;

struct Guard {
    app: Arc<App>,
    access: Access,
    /// Each method, with a name that its query may have.
    query_names: Vec<(&'static str, String)>,
}

pub fn guarded(app: &Arc<App>, access: Access, (schemas, mut paths, handlers): Routes) -> Routes {
    let mut query_names = Vec::new();
    for path in paths.paths.values_mut() {
        let methods = [
            ("GET", &mut path.get),
            ("PUT", &mut path.put),
            ("POST", &mut path.post),
            ("PATCH", &mut path.patch),
            ("DELETE", &mut path.delete),
        ];
        for (method, operation) in
            methods.into_iter().filter_map(|(method, operation)| Some((method, operation.as_mut()?)))
        {
            describe(operation, access);
            query_names.extend(operation.parameters.iter().flatten().filter_map(
                |parameter| match parameter {
                    RefOr::T(parameter) if parameter.parameter_in == ParameterIn::Query => {
                        Some((method, parameter.name.clone()))
                    }
                    _ => None,
                },
            ));
        }
    }
    let guard = Arc::new(Guard { app: app.clone(), access, query_names });
    let check = from_fn(move |request: Request, next: Next| {
        let guard = guard.clone();
        async move {
            let (mut head, body) = request.into_parts();
            match guard.check(&mut head).await {
                Ok(()) => next.run(Request::from_parts(head, body)).await,
                Err(problem) => {
                    body::discard(body);
                    problem.into_response()
                }
            }
        }
    });
    (schemas, paths, if access == Access::Anyone { handlers } else { handlers.route_layer(check) })
}

impl Guard {
    async fn check(&self, head: &mut Parts) -> Result<(), Problem> {
        let names = head.extract::<Path<HashMap<String, String>>>().await;
        let person = names.as_ref().ok().and_then(|Path(names)| names.get("user")).map(String::as_str);
        let caller = self.app.doorkeeper.admit(&self.app.engine, &head.headers, self.access, person)?;
        head.extensions.insert(caller);
        names?;
        let Query(query) = head.extract::<Query<Vec<(String, String)>>>().await?;
        let is_known = |name: &str| {
            self.query_names.iter().any(|(method, known)| head.method == *method && known == name)
        };
        match query.iter().find(|(name, _)| !is_known(name)) {
            Some((name, _)) => Err(Code::Invalid.because(format!("unknown query parameter `{name}`"))),
            None => Ok(()),
        }
    }
}

fn describe(operation: &mut Operation, access: Access) {
    operation.extensions = Some(ExtensionsBuilder::new().add("x-access", <&str>::from(access)).build());
    operation.security = (access != Access::Anyone).then(|| vec![SecurityRequirement::new(SCHEME, [""; 0])]);
    for (statuses, meaning) in [("4XX", "The request is refused"), ("5XX", "It could not be done now")] {
        let content = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new().description(meaning).content(problem::MEDIA_TYPE, content);
        operation.responses.responses.insert(statuses.into(), response.build().into());
    }
}
