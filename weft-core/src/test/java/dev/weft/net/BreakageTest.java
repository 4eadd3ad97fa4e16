package dev.weft.net;

import static dev.weft.Weft.go;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.support.Rig;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.net.SocketException;

class BreakageTest {
    @Test
    void aResetCountsInAnyLanguage() {
        var breakage = new Breakage();
        breakage.record(new IOException("Die Verbindung wurde vom Kommunikationspartner zurückgesetzt"));
        assertThatThrownBy(breakage::checkEnd).isInstanceOf(SocketException.class);
    }

    @Test
    void aReaderAtTheEndWaitsForTheSendThatMayHaveTakenTheReset() {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    var breakage = new Breakage();
                    breakage.toggle();
                    go(() -> {
                        breakage.record(new IOException("Connection reset by peer"));
                        breakage.toggle();
                    });
                    assertThatThrownBy(breakage::checkEnd).isInstanceOf(SocketException.class);
                });
    }
}
