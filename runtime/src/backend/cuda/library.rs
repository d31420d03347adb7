//! Loads the functions of a C library.

/// Declares a struct with a pointer to each function, all of which return a status.
macro_rules! library {
    ($(#[$doc:meta])* $name:ident { $($function:ident($($parameter:ty),*);)* }) => {
        $(#[$doc])*
        #[expect(non_snake_case)]
        pub struct $name {
            $(pub $function: unsafe extern "C" fn($($parameter),*) -> std::ffi::c_int,)*
        }

        impl $name {
            /// The library stays loaded. An error says what is missing.
            fn load(file: &str) -> Result<Self, String> {
                // SAFETY: it is NVIDIA's library of that name, whose initialisers may run on any thread.
                let library = unsafe { libloading::Library::new(file) };
                let library = library.map_err(|error| error.to_string())?;
                let library = Box::leak(Box::new(library));
                Ok(Self {
                    // SAFETY: the signature is that in NVIDIA's header.
                    $($function: *unsafe { library.get(stringify!($function).as_bytes()) }
                        .map_err(|_| format!("{file} is too old to have {}", stringify!($function)))?,)*
                })
            }
        }
    };
}

pub(super) use library;
