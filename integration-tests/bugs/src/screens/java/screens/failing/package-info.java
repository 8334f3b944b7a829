/**
 * Each of these tests fails. The comment before it has a row of its first screen, with a star for
 * any text.
 */
package screens.failing;
