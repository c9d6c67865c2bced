pub(crate) fn explore(
    _: &std::path::Path,
    _: &crate::Options,
    _: String,
    _: bool,
) -> crate::Result<Option<crate::DocPath>> {
    Ok(None)
}
