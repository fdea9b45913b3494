//! Storing declarations from files.

use sought_formats::Rejection;

use super::{ImportRequest, Imported};
use crate::declare::Stored;
use crate::{Engine, Error, Result};

impl Engine {
    pub fn import_declarations(&self, request: &ImportRequest) -> Result<Imported> {
        let (mut report, mut rejected, mut files) = (Imported::default(), Vec::new(), Vec::new());
        for path in &request.files {
            let reading = self.reader(request).declarations(path)?;
            files.push((reading.file.clone(), report.take(reading, &mut rejected)));
        }
        let now = crate::now(request.at);
        self.store.write(|store| {
            for (file, declarations) in files {
                for (line, declaration) in declarations {
                    match self.store_declaration(store, declaration, now) {
                        Ok(Stored::New(_)) => report.imported += 1,
                        Ok(Stored::Known(_)) => report.duplicates += 1,
                        Ok(Stored::Forgotten) => report.forgotten += 1,
                        Err(error @ (Error::Invalid(_) | Error::ReusedId(_))) => {
                            rejected.push(Rejection {
                                file: file.clone(),
                                line,
                                problem: error.to_string(),
                                ..Rejection::default()
                            });
                        }
                        Err(error) => return Err(error),
                    }
                }
            }
            report.finish(request, rejected)
        })
    }
}
