//! Numbers as bytes. Every device and supported host is little-endian.

impl<T: OneByte> T {
    pub fn to_le_bytes(self) -> [u8; 1] {
        [intrinsic::bitcast(self)]
    }

    pub fn to_be_bytes(self) -> [u8; 1] {
        [intrinsic::bitcast(self)]
    }

    pub fn to_ne_bytes(self) -> [u8; 1] {
        self.to_le_bytes()
    }

    pub fn from_le_bytes(bytes: [u8; 1]) -> T {
        intrinsic::bitcast(bytes[0])
    }

    pub fn from_be_bytes(bytes: [u8; 1]) -> T {
        intrinsic::bitcast(bytes[0])
    }

    pub fn from_ne_bytes(bytes: [u8; 1]) -> T {
        T::from_le_bytes(bytes)
    }
}

impl<T: TwoBytes> T {
    pub fn to_le_bytes(self) -> [u8; 2] {
        let bits: u16 = intrinsic::bitcast(self);
        [bits as u8, (bits >> 8) as u8]
    }

    pub fn to_be_bytes(self) -> [u8; 2] {
        let bits: u16 = intrinsic::bitcast(self);
        [(bits >> 8) as u8, bits as u8]
    }

    pub fn to_ne_bytes(self) -> [u8; 2] {
        self.to_le_bytes()
    }

    pub fn from_le_bytes(bytes: [u8; 2]) -> T {
        intrinsic::bitcast(bytes[0] as u16 | (bytes[1] as u16) << 8)
    }

    pub fn from_be_bytes(bytes: [u8; 2]) -> T {
        intrinsic::bitcast(bytes[1] as u16 | (bytes[0] as u16) << 8)
    }

    pub fn from_ne_bytes(bytes: [u8; 2]) -> T {
        T::from_le_bytes(bytes)
    }
}

impl<T: FourBytes> T {
    pub fn to_le_bytes(self) -> [u8; 4] {
        let bits: u32 = intrinsic::bitcast(self);
        [bits as u8, (bits >> 8) as u8, (bits >> 16) as u8, (bits >> 24) as u8]
    }

    pub fn to_be_bytes(self) -> [u8; 4] {
        let bits: u32 = intrinsic::bitcast(self);
        [(bits >> 24) as u8, (bits >> 16) as u8, (bits >> 8) as u8, bits as u8]
    }

    pub fn to_ne_bytes(self) -> [u8; 4] {
        self.to_le_bytes()
    }

    pub fn from_le_bytes(bytes: [u8; 4]) -> T {
        intrinsic::bitcast(
            bytes[0] as u32
                | (bytes[1] as u32) << 8
                | (bytes[2] as u32) << 16
                | (bytes[3] as u32) << 24,
        )
    }

    pub fn from_be_bytes(bytes: [u8; 4]) -> T {
        intrinsic::bitcast(
            bytes[3] as u32
                | (bytes[2] as u32) << 8
                | (bytes[1] as u32) << 16
                | (bytes[0] as u32) << 24,
        )
    }

    pub fn from_ne_bytes(bytes: [u8; 4]) -> T {
        T::from_le_bytes(bytes)
    }
}

impl<T: EightBytes> T {
    pub fn to_le_bytes(self) -> [u8; 8] {
        let bits: u64 = intrinsic::bitcast(self);
        [
            bits as u8,
            (bits >> 8) as u8,
            (bits >> 16) as u8,
            (bits >> 24) as u8,
            (bits >> 32) as u8,
            (bits >> 40) as u8,
            (bits >> 48) as u8,
            (bits >> 56) as u8,
        ]
    }

    pub fn to_be_bytes(self) -> [u8; 8] {
        let bits: u64 = intrinsic::bitcast(self);
        [
            (bits >> 56) as u8,
            (bits >> 48) as u8,
            (bits >> 40) as u8,
            (bits >> 32) as u8,
            (bits >> 24) as u8,
            (bits >> 16) as u8,
            (bits >> 8) as u8,
            bits as u8,
        ]
    }

    pub fn to_ne_bytes(self) -> [u8; 8] {
        self.to_le_bytes()
    }

    pub fn from_le_bytes(bytes: [u8; 8]) -> T {
        intrinsic::bitcast(
            bytes[0] as u64
                | (bytes[1] as u64) << 8
                | (bytes[2] as u64) << 16
                | (bytes[3] as u64) << 24
                | (bytes[4] as u64) << 32
                | (bytes[5] as u64) << 40
                | (bytes[6] as u64) << 48
                | (bytes[7] as u64) << 56,
        )
    }

    pub fn from_be_bytes(bytes: [u8; 8]) -> T {
        intrinsic::bitcast(
            bytes[7] as u64
                | (bytes[6] as u64) << 8
                | (bytes[5] as u64) << 16
                | (bytes[4] as u64) << 24
                | (bytes[3] as u64) << 32
                | (bytes[2] as u64) << 40
                | (bytes[1] as u64) << 48
                | (bytes[0] as u64) << 56,
        )
    }

    pub fn from_ne_bytes(bytes: [u8; 8]) -> T {
        T::from_le_bytes(bytes)
    }
}

impl<T: SixteenBytes> T {
    pub fn to_le_bytes(self) -> [u8; 16] {
        let [a, b, c, d, e, f, g, h] = (self as u64).to_le_bytes();
        let [i, j, k, l, m, n, o, p] = ((self >> 64) as u64).to_le_bytes();
        [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]
    }

    pub fn to_be_bytes(self) -> [u8; 16] {
        let [a, b, c, d, e, f, g, h] = ((self >> 64) as u64).to_be_bytes();
        let [i, j, k, l, m, n, o, p] = (self as u64).to_be_bytes();
        [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]
    }

    pub fn to_ne_bytes(self) -> [u8; 16] {
        self.to_le_bytes()
    }

    pub fn from_le_bytes(bytes: [u8; 16]) -> T {
        let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = bytes;
        let low = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        low as T | (u64::from_le_bytes([i, j, k, l, m, n, o, p]) as T) << 64
    }

    pub fn from_be_bytes(bytes: [u8; 16]) -> T {
        let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = bytes;
        let low = u64::from_be_bytes([i, j, k, l, m, n, o, p]);
        low as T | (u64::from_be_bytes([a, b, c, d, e, f, g, h]) as T) << 64
    }

    pub fn from_ne_bytes(bytes: [u8; 16]) -> T {
        T::from_le_bytes(bytes)
    }
}

impl<T: Integer> T {
    pub fn swap_bytes(self) -> T {
        T::from_le_bytes(self.to_be_bytes())
    }

    pub fn to_be(self) -> T {
        self.swap_bytes()
    }

    pub fn from_be(value: T) -> T {
        value.swap_bytes()
    }

    pub fn to_le(self) -> T {
        self
    }

    pub fn from_le(value: T) -> T {
        value
    }
}
