<!-- What the arms share: materials and motors. -->
<mujoco>
  <compiler angle="radian"/>
  <option timestep="0.005" integrator="implicitfast" cone="elliptic" impratio="10"/>

  <asset>
    <material name="shell" rgba="0.9 0.91 0.92 1" specular="0.3" shininess="0.5"/>
    <material name="steel" rgba="0.56 0.6 0.65 1" specular="0.5" shininess="0.6"/>
    <material name="graphite" rgba="0.2 0.22 0.26 1" specular="0.4" shininess="0.6"/>
    <material name="rubber" rgba="0.07 0.07 0.08 1" specular="0.2"/>
    <material name="teal" rgba="0.1 0.42 0.48 1" specular="0.3"/>
  </asset>

  <default>
    <geom material="shell" mass="0"/>
    <joint axis="0 1 0" armature="0.1" damping="0.5"/>
    <default class="large">
      <position kp="1500" kv="70" forcerange="-150 150"/>
    </default>
    <default class="small">
      <joint armature="0.03" damping="0.1"/>
      <position kp="150" kv="5" forcerange="-28 28"/>
    </default>
    <!-- Trim is only drawn. -->
    <default class="trim">
      <geom contype="0" conaffinity="0" material="graphite"/>
    </default>
    <default class="finger">
      <joint type="slide" range="-0.045 0" armature="0.3" damping="0"/>
      <geom type="box" size="0.011 0.004 0.046" mass="0.05" material="rubber" priority="1"
            friction="1.2 0.01" condim="4" solref="0.01 1" solimp="0.98 0.999 0.001"/>
    </default>
  </default>
</mujoco>
