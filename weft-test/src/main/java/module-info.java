/** Virtual time and explored schedules for tests of code that uses Weft. */
module dev.weft.test {
    requires transitive dev.weft;
    requires static org.jspecify;
    requires static org.junit.jupiter.api;

    exports dev.weft.test;

    opens dev.weft.test; // JUnit makes the extensions.
}
