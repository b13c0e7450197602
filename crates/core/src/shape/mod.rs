//! What a key's structure proves about its bytes.
