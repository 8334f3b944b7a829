@file:JvmName("KotlinValues")

package programs.kotlin

import programs.Expect

fun main() {
    val built = buildMap {
        (1..3).forEach { put(it, -it) }
        remove(2)
    }
    val deque = ArrayDeque(listOf(2, 3)).apply { addFirst(1) }
    Expect.showsAsPrinted(emptyList<Int>(), emptySet<Int>(), emptyMap<Int, Int>(), listOf(1, 2), setOf(2, 1), mapOf(1 to 2, 3 to 4))
    Expect.showsAsPrinted(buildList { addAll(1..3) }, buildList { addAll(1..3) }.subList(1, 3), buildSet { add(1) }, deque)
    Expect.showsAsPrinted(built, built.keys, built.values, 1 to 2, Triple(1, 2, 3))
}
