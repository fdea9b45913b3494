//! The catalogue.

use sought_engine::{Error, Imported, Item};

use super::events::Deleted;
use super::{Answer, Path, Shared};
use crate::admission::Lane;
use crate::body::{Json, Text};

/// Add items, each in place of any with its id
#[utoipa::path(put, path = "/v1/items", request_body = Vec<Item>, responses((status = 200, body = Imported)))]
pub async fn put_items(app: Shared, text: Text) -> Answer<Imported> {
    app.work(Lane::Write, |engine| {
        let item = |(record, text)| {
            Item::default().patched(text).map_err(|invalid| Error::Record { record, invalid })
        };
        let items: Vec<Item> = (1..).zip(text.records()?).map(item).collect::<Result<_, _>>()?;
        Ok(Json(engine.put_items(&items)?))
    })
    .await
}

/// Change the given fields of items
///
/// A null clears a field. If any item is not in the catalogue, none is changed.
#[utoipa::path(patch, path = "/v1/items", request_body = Vec<Item>, responses((status = 200, body = Imported)))]
pub async fn patch_items(app: Shared, text: Text) -> Answer<Imported> {
    app.work(Lane::Write, |engine| Ok(Json(engine.patch_items(&text.records()?)?))).await
}

/// What the catalogue says of an item
#[utoipa::path(get, path = "/v1/items/{item}", params(("item" = String, Path)), responses((status = 200, body = Item)))]
pub async fn get_item(app: Shared, Path(item): Path<String>) -> Answer<Item> {
    app.work(Lane::Read, |engine| Ok(Json(engine.item(&item)?))).await
}

/// Take an item out of every list, until it is added again
#[utoipa::path(delete, path = "/v1/items/{item}", params(("item" = String, Path)), responses((status = 200, body = Deleted)))]
pub async fn delete_item(app: Shared, Path(item): Path<String>) -> Answer<Deleted> {
    app.work(Lane::Write, |engine| Ok(engine.delete_item(&item)?)).await?;
    Ok(Json(Deleted { deleted: item }))
}
