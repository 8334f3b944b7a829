package screens.failing

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class BasketTest {
    data class Item(val name: String, val cents: Int, val coupon: String? = null)

    class Basket(private val items: List<Item>) {
        fun total(): Int = items.sumOf { it.cents - rebate(it.coupon, it.cents) }

        private fun rebate(coupon: String?, cents: Int): Int = coupon?.let { cents * percentOf(it) / 100 } ?: 0

        private fun percentOf(coupon: String): Int = when (coupon) {
            "HALF" -> 50
            "TENTH" -> 10
            else -> 0
        }
    }

    // Shows: percentOf(coupon: "half") → 0
    @Test
    fun couponsHaveNoCase() {
        val items = List(40) { Item("item$it", 100, coupon = "half".takeIf { _ -> it == 17 }) }
        assertEquals(3950, Basket(items).total())
    }
}
