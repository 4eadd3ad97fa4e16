module app {
    requires dev.weft;
    requires dev.weft.nats;
}
