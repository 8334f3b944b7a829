@file:JvmName("Orders")

package programs.kotlin

data class Line(val sku: String, var quantity: Int = 1)

open class Priced(val cents: Long)

class Discounted(cents: Long, percent: Int) :
    Priced(
        try {
            cents * (100 - percent) / percent
        } catch (e: ArithmeticException) {
            cents
        }
    )

fun total(lines: List<Line>, price: (Line) -> Long = { it.quantity * 10L }): Long = lines.sumOf(price)

fun main() {
    val lines = listOf(Line("tea"), Line("pot", 2))
    lines[0].quantity = 3
    println(total(lines) + Discounted(50, 0).cents)
}
