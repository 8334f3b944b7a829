@file:JvmName("Inlined")

package programs.lines

import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield

/** Each comment has the stores of its line, in the order in which they are made. */
@Suppress("NOTHING_TO_INLINE")
inline fun twice(number: Int): Int {
    val doubled = number * 2
    return doubled
}

fun inlining(prices: List<Int>): Int {
    var total = 0 // total=0
    prices.forEach { price ->
        total += price // total=3 total=7
    }
    val result = twice(total) // doubled=14 result=14
    return result
}

suspend fun later(number: Int): Int {
    yield()
    return number + 1
}

suspend fun failing(): Int {
    yield()
    throw IllegalStateException("late")
}

suspend fun suspending(start: Int): Int {
    var sum = start // sum=10
    for (round in 1..2) {
        val next = later(sum) // next=11 next=22
        sum += next // sum=21 sum=43
    }
    try {
        failing()
    } catch (refused: IllegalStateException) {
        sum = -sum // sum=-43
    }
    val last = later(sum) // last=-42
    return last
}

fun main() {
    println(inlining(listOf(3, 4)))
    println(runBlocking { suspending(10) })
}
