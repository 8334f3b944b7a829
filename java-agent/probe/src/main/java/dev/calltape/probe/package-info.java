/**
 * What woven code calls. In the agent's jar each class {@code X} here is renamed to {@code
 * java.lang.CalltapeX}, so that every class loader and module sees it.
 *
 * <p>These classes run on application threads at any stack depth. They have no nested classes and
 * no lambdas, and call nothing that an application can override.
 */
package dev.calltape.probe;
