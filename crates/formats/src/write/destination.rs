//! Where written bytes go.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use tempfile::TempPath;

/// The file appears, whole, at [`publish`](Self::publish).
pub struct Destination {
    out: BufWriter<Stream>,
    /// The draft, and the name that it takes when it is whole.
    rename: Option<(TempPath, PathBuf)>,
}

enum Stream {
    Plain(Box<dyn Write + Send>),
    Gzip(GzEncoder<File>),
    Zstd(zstd::Encoder<'static, File>),
}

impl Destination {
    /// `compression` is `.gz`, `.zst` or empty.
    pub fn create(path: &Path, compression: &str) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self { out: BufWriter::new(Stream::Plain(Box::new(io::stdout()))), rename: None });
        }
        // Through a link, the file behind it is the one to replace.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let draft = tempfile::Builder::new()
            .prefix(".sought-")
            .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path));
        let (file, draft) = draft?.into_parts();
        if let Ok(replaced) = path.metadata() {
            file.set_permissions(replaced.permissions())?;
        }
        let stream = match compression {
            ".gz" => Stream::Gzip(GzEncoder::new(file, flate2::Compression::fast())),
            ".zst" => Stream::Zstd(zstd::Encoder::new(file, 0)?),
            _ => Stream::Plain(Box::new(file)),
        };
        Ok(Self { out: BufWriter::with_capacity(1 << 18, stream), rename: Some((draft, path)) })
    }

    pub fn publish(self) -> io::Result<()> {
        match self.out.into_inner()? {
            Stream::Plain(mut out) => out.flush()?,
            Stream::Gzip(encoder) => drop(encoder.finish()?),
            Stream::Zstd(encoder) => drop(encoder.finish()?),
        }
        self.rename.map_or(Ok(()), |(draft, path)| Ok(draft.persist(path)?))
    }
}

impl Write for Destination {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(out) => out.write(bytes),
            Self::Gzip(out) => out.write(bytes),
            Self::Zstd(out) => out.write(bytes),
        }
    }

    /// All is flushed when it is published.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
