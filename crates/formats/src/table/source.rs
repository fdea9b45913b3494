//! The bytes of a file, which can be read from the start any number of times.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::{NamedTempFile, TempPath};

use crate::Error;

/// The header is within this many bytes of the start.
const HEAD_BYTES: u64 = 1 << 20;

pub struct Source {
    path: PathBuf,
    /// A pipe can be read only once, so it is copied to a private temporary file.
    _copy: Option<TempPath>,
    magic: Vec<u8>,
    encoding: Option<&'static Encoding>,
    pub length: u64,
}

impl Source {
    pub fn open(path: &Path, encoding: Option<&str>) -> Result<Self, Error> {
        let by_label = |label: &str| {
            Encoding::for_label_no_replacement(label.replace("latin-1", "latin1").as_bytes()).ok_or_else(
                || {
                    Error::Mapping(format!(
                        "`{label}` is no known encoding; try windows-1252, utf-16le or gbk"
                    ))
                },
            )
        };
        // Decoding would replace what is not UTF-8, where we must refuse it.
        let encoding = encoding.map(by_label).transpose()?.filter(|&encoding| encoding != encoding_rs::UTF_8);
        let source = Self::locate(path, encoding).map_err(|error| Error::file(path, error))?;
        if source.magic == b"PK\x03\x04" || source.magic == b"\xd0\xcf\x11\xe0" {
            return Err(Error::file(path, "this is a workbook or a zip archive; save or unpack it as CSV"));
        }
        Ok(source)
    }

    fn locate(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Self> {
        let copy = match path {
            _ if path == Path::new("-") => Some(copy_of(io::stdin().lock())?),
            _ if path.metadata()?.is_file() => None,
            _ => Some(copy_of(File::open(path)?)?),
        };
        let path = copy.as_deref().unwrap_or(path).to_owned();
        let (file, mut magic) = (File::open(&path)?, Vec::new());
        let length = file.metadata()?.len();
        file.take(4).read_to_end(&mut magic)?;
        Ok(Self { path, _copy: copy, magic, encoding, length })
    }

    pub fn is_parquet(&self) -> bool {
        self.magic == b"PAR1"
    }

    pub fn file(&self) -> io::Result<File> {
        File::open(&self.path)
    }

    /// The unpacked, decoded text. `position` follows the place in the file itself.
    pub fn text(&self, position: Arc<AtomicU64>) -> io::Result<impl Read + Send + use<>> {
        let file = Counted { file: self.file()?, position };
        let bytes: Box<dyn Read + Send> = match self.magic[..] {
            [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(file)),
            [0x28, 0xb5, 0x2f, 0xfd] => Box::new(zstd::Decoder::new(file)?),
            _ => Box::new(file),
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(self.encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        Ok(decoder.build(bytes))
    }

    /// The start of the text, from which its layout is recognised.
    pub fn head(&self) -> io::Result<String> {
        let mut head = Vec::new();
        self.text(Arc::default())?.take(HEAD_BYTES).read_to_end(&mut head)?;
        if head.iter().take(64).any(|&byte| byte == 0) {
            return Err(io::Error::other(
                "this is not UTF-8 text; if it is UTF-16, give --encoding utf-16le",
            ));
        }
        Ok(String::from_utf8_lossy(&head).into_owned())
    }
}

fn copy_of(mut pipe: impl Read) -> io::Result<TempPath> {
    let mut copy = NamedTempFile::new()?;
    io::copy(&mut pipe, &mut copy)?;
    Ok(copy.into_temp_path())
}

struct Counted {
    file: File,
    position: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.position.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
