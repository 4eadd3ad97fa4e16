package dev.weft.internal.jdk;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;
import static java.lang.invoke.MethodType.methodType;

import java.lang.classfile.ClassFile;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.function.Supplier;

/** The two classes that javac cannot compile for us. */
final class Generated {
    /** Enough eight-byte slots for a frame of just over one 4 KiB page. */
    private static final int PROBE_SLOTS = 520;

    private Generated() {}

    /**
     * The constructor of a {@code ThreadContainer} whose {@code threads()} asks a supplier. The JDK's own containers
     * hold threads strongly, which would hide stuck goroutines from the collector, and pay for a hash set.
     */
    static MethodHandle containerConstructor(Class<?> container) throws ReflectiveOperationException {
        ClassDesc self = ClassDesc.of(Generated.class.getPackageName(), "Goroutines");
        ClassDesc base = ClassDesc.of(container.getName());
        ClassDesc supplier = ClassDesc.of("java.util.function.Supplier");
        ClassDesc stream = ClassDesc.of("java.util.stream.Stream");
        Lookup lookup =
                define(
                        ClassFile.of()
                                .build(
                                        self,
                                        type ->
                                                type.withSuperclass(base)
                                                        .withField("threads", supplier, ACC_FINAL)
                                                        .withMethodBody(
                                                                INIT_NAME,
                                                                MethodTypeDesc.of(CD_void, supplier),
                                                                ACC_PUBLIC,
                                                                code ->
                                                                        code.aload(0)
                                                                                .iconst_1()
                                                                                .invokespecial(
                                                                                        base,
                                                                                        INIT_NAME,
                                                                                        MethodTypeDesc.of(
                                                                                                CD_void, CD_boolean))
                                                                                .aload(0)
                                                                                .aload(1)
                                                                                .putfield(self, "threads", supplier)
                                                                                .return_())
                                                        .withMethodBody(
                                                                "name",
                                                                MethodTypeDesc.of(CD_String),
                                                                ACC_PUBLIC,
                                                                code -> code.ldc("weft").areturn())
                                                        .withMethodBody(
                                                                "threads",
                                                                MethodTypeDesc.of(stream),
                                                                ACC_PUBLIC,
                                                                code ->
                                                                        code.aload(0)
                                                                                .getfield(self, "threads", supplier)
                                                                                .invokeinterface(
                                                                                        supplier,
                                                                                        "get",
                                                                                        MethodTypeDesc.of(CD_Object))
                                                                                .checkcast(stream)
                                                                                .areturn())));
        return lookup.findConstructor(lookup.lookupClass(), methodType(void.class, Supplier.class));
    }

    /**
     * A method that does nothing in a page-sized frame, so that a stack overflow strikes before an operation has taken
     * a lock or claimed a waiter, and never halfway through.
     *
     * <p>The interpreter allocates the frame. Compiled code does not, but HotSpot makes it touch as much stack as it
     * would need to fall back to the interpreter; the branch that is never taken keeps that fall-back alive. The price
     * is one more store in the prologue of the method that inlines the probe.
     */
    static MethodHandle stackProbe() throws ReflectiveOperationException {
        ClassDesc self = ClassDesc.of(Generated.class.getPackageName(), "StackProbe");
        Lookup lookup =
                define(
                        ClassFile.of()
                                .build(
                                        self,
                                        type ->
                                                type.withField("never", CD_boolean, ACC_STATIC)
                                                        .withMethodBody(
                                                                "probe",
                                                                MTD_void,
                                                                ACC_STATIC,
                                                                code -> {
                                                                    Label done = code.newLabel();
                                                                    code.getstatic(self, "never", CD_boolean)
                                                                            .ifeq(done)
                                                                            .iconst_0()
                                                                            .istore(PROBE_SLOTS)
                                                                            .invokestatic(
                                                                                    ClassDesc.of("java.lang.Thread"),
                                                                                    "dumpStack",
                                                                                    MTD_void)
                                                                            .labelBinding(done)
                                                                            .return_();
                                                                })));
        return lookup.findStatic(lookup.lookupClass(), "probe", methodType(void.class));
    }

    private static Lookup define(byte[] bytes) throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(bytes, true);
    }
}
