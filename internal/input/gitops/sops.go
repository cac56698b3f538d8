package gitops

// EncryptedMark starts every value that SOPS has encrypted.
const EncryptedMark = "ENC[AES256_GCM,"
