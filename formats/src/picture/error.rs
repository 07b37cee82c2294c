//! Why a picture could not be turned into pixels, or those into a file's bytes.

/// A picture could not be encoded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    #[error(transparent)]
    Svg(#[from] resvg::usvg::Error),
    #[error("the picture has no area")]
    NoArea,
    #[error(transparent)]
    Png(#[from] png::EncodingError),
    #[error(transparent)]
    Gif(#[from] gif::EncodingError),
}
