/** Native memory in the formats of profile viewers. */
package io.nativescope.profile;
