//! Runs under the Khronos validation layer, and collects its errors.

use std::ffi::{CStr, c_void};
use std::sync::{Mutex, PoisonError};

use ash::ext::debug_utils;
use ash::vk;

use crate::device::{DeviceError, Result};

pub const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

type Errors = Mutex<Vec<String>>;

pub fn is_wanted() -> bool {
    std::env::var_os("ZSPV_VALIDATE").is_some_and(|value| !value.is_empty() && value != "0")
}

/// Hears the layer of one instance.
pub struct Listener {
    functions: debug_utils::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    /// Boxed, because the layer keeps its address.
    errors: Box<Errors>,
}

impl Listener {
    /// The instance has the layer and `VK_EXT_debug_utils`, and outlives the listener.
    pub fn new(entry: &ash::Entry, instance: &ash::Instance) -> Result<Self> {
        use vk::DebugUtilsMessageTypeFlagsEXT as Kind;
        let (functions, errors) = (debug_utils::Instance::new(entry, instance), Box::<Errors>::default());
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
            .message_type(Kind::VALIDATION)
            .pfn_user_callback(Some(record))
            .user_data(std::ptr::from_ref(&*errors).cast_mut().cast());
        // SAFETY: the extension is enabled, and the errors live until the messenger has been destroyed.
        let messenger = unsafe { functions.create_debug_utils_messenger(&info, None) }?;
        Ok(Self { functions, messenger, errors })
    }

    /// Fails with the errors since the last call, if there are any.
    pub fn check(&self) -> Result<()> {
        let errors = std::mem::take(&mut *self.errors.lock().unwrap_or_else(PoisonError::into_inner));
        if errors.is_empty() { Ok(()) } else { Err(DeviceError::Invalid(errors.join("; "))) }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // SAFETY: the instance is alive, and this is the messenger's only owner.
        unsafe { self.functions.destroy_debug_utils_messenger(self.messenger, None) };
    }
}

/// Also tells the layer to keep the faulty call from the driver.
unsafe extern "system" fn record(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    errors: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes a message with terminated strings, and the address that `Listener::new` gave it.
    let (rule, message, errors) =
        unsafe { ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*errors.cast::<Errors>()) };
    let [rule, message] = [rule, message].map(|text| text.unwrap_or_default().to_string_lossy());
    let words: Vec<&str> = message.split_whitespace().collect();
    errors.lock().unwrap_or_else(PoisonError::into_inner).push(format!("{rule}: {}", words.join(" ")));
    vk::TRUE
}
