/// The place of a name that the operator gave. Letter case counts only if it must.
pub(super) fn find<'a>(
    what: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    const LISTED: usize = 8;
    let loosely = || names.clone().position(|name| name.to_lowercase() == wanted.trim().to_lowercase());
    names.clone().position(|name| name == wanted).or_else(loosely).filter(|_| !wanted.is_empty()).ok_or_else(
        || {
            let mut known: Vec<_> = names.clone().filter(|name| !name.is_empty()).collect();
            known.dedup();
            known.truncate(LISTED);
            let known = if known.is_empty() {
                "there are none".into()
            } else {
                format!("there is {}", known.join(", "))
            };
            format!("no {what} is called {wanted:?}; {known}")
        },
    )
}
