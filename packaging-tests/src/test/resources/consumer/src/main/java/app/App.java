package app;

import static dev.weft.Weft.*;

import dev.weft.chan.RecvChan;
import dev.weft.nats.Codec;

public class App {
    public static void main(String[] args) {
        RecvChan<byte[]> words =
                produce(
                        0,
                        out -> {
                            out.send(Codec.utf8().encode("warp"));
                            out.send(Codec.utf8().encode("weft"));
                        });
        int letters = call(() -> words.stream().mapToInt(word -> word.length).sum());
        System.out.println(letters + " letters in module " + Codec.class.getModule().getName());
    }
}
