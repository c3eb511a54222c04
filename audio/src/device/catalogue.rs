//! Lists the audio outputs of every back end, and finds the one that the user means.

use super::backend::Backend;
use super::request::{DeviceError, DeviceInfo};

/// Every output that can be opened now, and an error that names the back ends that did not answer in time.
pub fn devices() -> (Vec<DeviceInfo>, Option<DeviceError>) {
    let (found, timeout) = search("");
    let mut outputs: Vec<_> = found.into_iter().map(|(_, info)| info).collect();
    outputs.iter_mut().filter(|info| info.is_default).skip(1).for_each(|info| info.is_default = false);
    (outputs, timeout)
}

/// Gives an id even for the default, because a stream opened as "the default" would follow it when it changes.
pub(super) fn find(wanted: Option<&str>) -> Result<(Backend, String), DeviceError> {
    let Some(wanted) = wanted else {
        for backend in Backend::all() {
            if let Some(id) = backend.default_id()? {
                return Ok((backend, id));
            }
        }
        return Err(DeviceError::NoDefault);
    };
    // An id is never taken as a part of some other device's name.
    if let Some((host, _)) = wanted.split_once(':')
        && let Some(backend) = Backend::all().find(|backend| backend.name().eq_ignore_ascii_case(host))
    {
        return Ok((backend, wanted.into()));
    }
    let part = wanted.to_lowercase();
    let (mut matches, timeout) = search(&part);
    if matches.len() > 1 {
        let ids = matches.into_iter().map(|(_, info)| info.id).collect();
        return Err(DeviceError::Ambiguous(wanted.into(), ids));
    }
    match matches.pop() {
        Some((backend, info)) => Ok((backend, info.id)),
        None if !cfg!(feature = "jack") && part.starts_with("jack") => Err(DeviceError::NoJack),
        None => Err(timeout.unwrap_or_else(|| DeviceError::NotFound(wanted.into()))),
    }
}

/// Asks all back ends at once for the outputs whose id or name, in lower case, contains `part`.
fn search(part: &str) -> (Vec<(Backend, DeviceInfo)>, Option<DeviceError>) {
    Backend::list_all("outputs", |backend| {
        let part = part.to_owned();
        let fits = move |text: &str| text.to_lowercase().contains(&part);
        backend.outputs(move |info| fits(&info.id) || fits(&info.name))
    })
}
