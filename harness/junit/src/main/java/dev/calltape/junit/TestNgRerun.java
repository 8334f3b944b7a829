package dev.calltape.junit;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.ITestContext;
import org.testng.ITestNGListener;
import org.testng.ITestNGMethod;
import org.testng.TestNG;

/**
 * Narrows a run of TestNG to a {@link Rerun}. It is not found by service loading, since any
 * interceptor changes how TestNG orders its tests.
 */
final class TestNgRerun implements IMethodInterceptor {
  private final Rerun rerun;

  private TestNgRerun(Rerun rerun) {
    this.rerun = rerun;
  }

  static void narrow(Object testNg, Rerun rerun) {
    ITestNGListener interceptor = new TestNgRerun(rerun);
    ((TestNG) testNg).addListener(interceptor);
  }

  /** TestNG refuses to run a method without those that it depends on. */
  @Override
  public List<IMethodInstance> intercept(List<IMethodInstance> all, ITestContext context) {
    List<IMethodInstance> ofClass =
        all.stream()
            .filter(it -> rerun.isIn(TestNgListener.classOf(it.getMethod())))
            .collect(Collectors.toList());
    List<IMethodInstance> selected =
        ofClass.stream().filter(it -> isSelected(it.getMethod())).collect(Collectors.toList());
    return isSelfContained(selected) ? selected : isSelfContained(ofClass) ? ofClass : all;
  }

  private boolean isSelected(ITestNGMethod method) {
    return rerun.selects(TestNgListener.classOf(method), method.getMethodName());
  }

  private static boolean isSelfContained(List<IMethodInstance> instances) {
    List<ITestNGMethod> methods =
        instances.stream().map(IMethodInstance::getMethod).collect(Collectors.toList());
    List<String> names =
        methods.stream().map(ITestNGMethod::getQualifiedName).collect(Collectors.toList());
    return methods.stream()
        .allMatch(
            method ->
                method.getGroupsDependedUpon().length == 0
                    && names.containsAll(Arrays.asList(method.getMethodsDependedUpon())));
  }
}
