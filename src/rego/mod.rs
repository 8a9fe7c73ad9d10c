pub const STACK_BYTES: usize = 256 << 20;
