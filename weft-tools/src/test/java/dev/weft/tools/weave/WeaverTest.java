package dev.weft.tools.weave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import static java.lang.constant.ConstantDescs.MTD_void;

import dev.weft.fixtures.Shapes;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

class WeaverTest {
    private static byte[] woven;

    @BeforeAll
    static void weaveShapes() throws Exception {
        woven = Weaver.weave(Bytecode.of(Shapes.class));
    }

    @ParameterizedTest
    @CsvSource({
        "<clinit>, 0",
        "leaf, 0",
        "forwards, 0",
        "closedJdkCalls, 0",
        "nearInliningLimit, 0",
        "counted, 0",
        "countedDown, 0",
        "countedAtTail, 0",
        "fibonacci, 1",
        "spins, 1",
        "spinsWhileCounting, 1",
        "countedByLong, 1",
        "sometimesSteps, 2",
        "resetsCounter, 1",
        "countedWithCall, 1",
        "nested, 1",
        "continues, 2",
        "constructsFirst, 1",
        "loopsFromOffsetZero, 2",
        "neverStores, 1"
    })
    void checksGoWhereCodeCanRunForLong(String method, int checks) {
        assertThat(Bytecode.checksIn(woven, method)).isEqualTo(checks);
    }

    @Test
    void baseCaseOfARecursionSkipsTheCheck() {
        List<Instruction> code = Bytecode.instructions(woven, "fibonacci");
        assertThat(code.stream().takeWhile(instruction -> !Calls.isCheck(instruction)).map(Instruction::opcode))
                .contains(Opcode.IF_ICMPGE, Opcode.GOTO)
                .doesNotContain(Opcode.INVOKESTATIC);
    }

    @Test
    void wovenCodeVerifiesAndComputesTheSame() throws Exception {
        assertThat(Bytecode.define(woven).getMethod("fibonacci", int.class).invoke(null, 20)).isEqualTo(6765);
    }

    @Test
    void weavingTwiceChangesNothing() {
        assertThat(Weaver.weave(woven)).isSameAs(woven);
    }

    @Test
    void stackTracesKeepTheirLines() throws Exception {
        var method = Bytecode.define(woven).getMethod("failsDeepDown", int.class);
        assertThat(lines(catchThrowable(() -> method.invoke(null, 2)).getCause()))
                .hasSize(3)
                .isEqualTo(lines(catchThrowable(() -> Shapes.failsDeepDown(2))));
    }

    @ParameterizedTest
    @CsvSource({
        "java.util.Spin, 0",
        "dev.weft.Spin, 0",
        "dev.weft.internal.sched.Spin, 0",
        "dev.weft.chan.Spin, 0",
        "dev.weft.bench.Spin, 1",
        "dev.weft.examples.Spin, 1",
        "dev.weft.channels.Spin, 1",
        "javax.inject.Spin, 1",
        "Spin, 1"
    })
    void onlyTheJdkAndWeftAreExempt(String name, int checks) {
        assertThat(Bytecode.checksIn(Weaver.weave(spinner(name, 0)), "run")).isEqualTo(checks);
    }

    @ParameterizedTest
    @CsvSource({"7994, 1", "7995, 0", "9000, 1", "32764, 0"})
    void noMethodIsPushedPastALimitOfTheJvm(int padding, int checks) {
        byte[] result = Weaver.weave(spinner("Spin", padding));
        Bytecode.define(result);
        assertThat(Bytecode.checksIn(result, "run")).isEqualTo(checks);
    }

    @Test
    void deadCodeKeepsItsStackSlot() {
        // The API replaces the unreachable return with an athrow, whose frame has an exception on the stack.
        byte[] result = Weaver.weave(classWith("Dead", code -> code.goto_(code.newBoundLabel()).return_()));
        assertThat(Bytecode.checksIn(result, "run")).isOne();
        Bytecode.define(result);
    }

    @Test
    void aClassThatCannotBeWovenIsKept() throws Exception {
        byte[] truncated = Arrays.copyOf(Bytecode.of(Shapes.class), 200);
        assertThatThrownBy(() -> Weaver.weave(truncated)).isInstanceOf(IllegalArgumentException.class);
        assertThat(Weaver.weaveOrKeep("Truncated", truncated)).isSameAs(truncated);
    }

    @Test
    void linkingDoesVerify() {
        byte[] returnsNothingItHas = classWith("Bad", code -> code.iconst_0().ireturn());
        assertThatThrownBy(() -> Bytecode.define(returnsNothingItHas)).isInstanceOf(VerifyError.class);
    }

    static byte[] spinner(String name, int padding) {
        return classWith(
                name,
                code -> {
                    Label head = code.newBoundLabel();
                    for (int i = 0; i < padding; i++) code.nop();
                    code.goto_(head);
                });
    }

    private static byte[] classWith(String name, Consumer<CodeBuilder> body) {
        return ClassFile.of()
                .build(ClassDesc.of(name), type -> type.withMethodBody("run", MTD_void, ClassFile.ACC_STATIC, body));
    }

    private static List<Integer> lines(Throwable failure) {
        return Arrays.stream(failure.getStackTrace())
                .filter(frame -> frame.getClassName().equals(Shapes.class.getName()))
                .map(StackTraceElement::getLineNumber)
                .toList();
    }
}
