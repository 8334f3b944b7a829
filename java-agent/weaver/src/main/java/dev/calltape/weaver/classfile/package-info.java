/**
 * Edits the code of a class file by copying it, and knows nothing of probes.
 *
 * <p>ASM's visitors decode each instruction with its constants, and encode them again. Weaving runs
 * while an application starts, before the JIT has compiled any of that, so here the constant pool
 * only grows, instructions are copied as bytes, and only what holds an offset is rewritten.
 *
 * <p>A {@code pc} is an offset in a method's original code, a {@code position} one in its new code,
 * and an {@code offset} one in the class file.
 */
package dev.calltape.weaver.classfile;
