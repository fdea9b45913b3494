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
            let erasures = store.erasures()?;
            for (file, declarations) in files {
                for (line, declaration) in declarations {
                    match self.store_declaration(store, &erasures, declaration, now) {
                        Ok(Stored::New(_)) => report.imported += 1,
                        Ok(Stored::Known(_)) => report.duplicates += 1,
                        Ok(Stored::Forgotten) => report.forgotten += 1,
                        Err(Error::Invalid(invalid)) => {
                            rejected.push(Rejection {
                                file: file.clone(),
                                line,
                                problem: invalid.to_string(),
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
