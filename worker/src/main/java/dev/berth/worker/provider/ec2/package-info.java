/** Amazon EC2. The settings and the rules are pure and load nothing of the AWS SDK. */
@NullMarked
package dev.berth.worker.provider.ec2;

import org.jspecify.annotations.NullMarked;
