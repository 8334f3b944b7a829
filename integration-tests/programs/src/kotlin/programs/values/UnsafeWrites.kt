@file:JvmName("UnsafeWrites")

package programs.values

import sun.misc.Unsafe

// It is in Kotlin since javac warns of this class, and cannot be told not to.

class Cell {
    @JvmField var count = 0
    @JvmField var label: String? = null
    @JvmField var packed = 0L
}

fun run(unsafe: Unsafe, cell: Cell) {
    val (count, label, packed) =
        listOf("count", "label", "packed").map { unsafe.objectFieldOffset(Cell::class.java.getField(it)) }
    unsafe.putInt(cell, count, 3)
    println("count = ${cell.count}")
    unsafe.getAndAddInt(cell, count, 4)
    println("count = ${cell.count}")
    unsafe.compareAndSwapObject(cell, label, "other", "lost")
    unsafe.compareAndSwapObject(cell, label, null, "won")
    println("label = \"${cell.label}\"")

    unsafe.putByte(cell, packed, 1)
    unsafe.putInt(IntArray(1), Unsafe.ARRAY_INT_BASE_OFFSET.toLong(), 1)
    val memory = unsafe.allocateMemory(8)
    unsafe.putLong(null, memory, 1)
    unsafe.freeMemory(memory)
}

fun main() = run(Unsafe::class.java.getDeclaredField("theUnsafe").apply { isAccessible = true }[null] as Unsafe, Cell())
