/** A NATS JetStream work queue as a pair of channels. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // The client's manifest fixes its name.
module dev.weft.nats {
    requires static org.jspecify;
    requires transitive dev.weft;
    requires transitive io.nats.jnats;

    exports dev.weft.nats;
}
