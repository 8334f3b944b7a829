Feature: Prices

  Scenario: A number
    Given the price 1

  Scenario Outline: A table
    Given the price <price>

    Examples: Tea
      | price |
      | 2     |
      | free  |
