"""Looking ahead: playing each option forward on sampled cards."""
