/** These tests pass. Some hide a fault that `summary` has to find, and their twins hide none. */
package screens.passing;
